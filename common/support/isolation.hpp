#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "common/support/memory.hpp"

/// For libraries that crash, leak, print or never return when a file is damaged.
namespace rastrum {

struct Allowance {
    std::size_t bytes;    ///< Beyond what this process has.
    std::size_t seconds;  ///< Of processor time.
};

/// Runs `work` in a copy of this process, and returns its result or throws its InputError. Gives
/// nothing if the copy crashed or ran out of time. Whatever else `work` changes is lost with the
/// copy, but for `shared_memory`.
std::optional<std::string> run_isolated(Allowance allowance,
                                        const std::function<std::string()>& work);

/// Zeros, which a later copy of this process can write to.
Memory shared_memory(std::size_t bytes);

}  // namespace rastrum
