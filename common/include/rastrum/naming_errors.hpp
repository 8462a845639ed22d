#pragma once

#include <new>
#include <string>

#include <rastrum/error.hpp>

namespace rastrum {

/// Runs `action`, and puts `name` before the cause of its InputError or failed allocation.
auto naming_errors(const std::string& name, const auto& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(name + ": " + error.what());
    } catch (const std::bad_alloc&) {
        throw InputError(name + ": out of memory");
    }
}

}  // namespace rastrum
