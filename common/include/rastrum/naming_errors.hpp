#pragma once

#include <string>

#include <rastrum/error.hpp>

namespace rastrum {

/// Runs `action`, and puts `name` before the cause of its InputError.
auto naming_errors(const std::string& name, const auto& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(name + ": " + error.what());
    }
}

}  // namespace rastrum
