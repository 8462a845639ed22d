#pragma once

#include <source_location>
#include <string>
#include <string_view>

#include <rastrum/error.hpp>

namespace rastrum {

/// A place in a program or a script. As a default argument it is that of the caller.
struct SourceLine {
    std::string_view file;  ///< Must outlive whatever is given this.
    int line = 0;           ///< 0 when it is not known.

    static constexpr SourceLine here(std::source_location at = std::source_location::current()) {
        return {at.file_name(), static_cast<int>(at.line())};
    }

    /// "file:line: text"
    std::string says(std::string_view text) const;
};

/// A mistake in modelling, with the line that made it.
struct SourceError : InputError {
    /// For a message that starts with its place already.
    explicit SourceError(const std::string& message) : InputError(message) {}
    SourceError(SourceLine at, std::string_view cause) : InputError(at.says(cause)) {}
};

/// Calls `action`, and blames `at` for any InputError that has no line yet.
template <class Action>
auto blaming(SourceLine at, const Action& action) {
    try {
        return action();
    } catch (const SourceError&) {
        throw;
    } catch (const InputError& error) {
        throw SourceError(at, error.what());
    }
}

}  // namespace rastrum
