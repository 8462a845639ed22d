#pragma once

#include <charconv>
#include <cmath>
#include <optional>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <rastrum/error.hpp>

/// Declaring options, and reading their values with errors that say what was expected.
namespace rastrum::cli {

using Text = const std::string&;

template <class Number>
std::optional<Number> to_number(std::string text) {
    CLI::detail::trim(text);
    if (text.starts_with('+')) text.erase(0, 1);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || *end != '\0' || !std::isfinite(value)) return std::nullopt;
    return value;
}

[[noreturn]] inline void expected(std::string_view what, Text text) {
    throw InputError(fmt::format("expected {}, not '{}'", what, text));
}

template <class Number = double>
Number number_where(Text text, std::string_view what, const auto& accept) {
    const std::optional<Number> value = to_number<Number>(text);
    if (!value || !accept(*value)) expected(what, text);
    return *value;
}

template <class Number>
Number parse_limit(Text text) {
    return number_where<Number>(text, "a number above 0", [](Number value) { return value > 0; });
}

/// Declares options under one heading of the help.
struct Group {
    CLI::App& command;
    const char* heading;

    CLI::Option* add(const char* name, const char* value_name, const char* help,
                     const std::function<void(Text)>& store) const {
        const auto store_naming_errors = [name, store](Text text) {
            try {
                store(text);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", name, error.what()));
            }
        };
        return command.add_option_function<std::string>(name, store_naming_errors, help)
            ->type_name(value_name)
            ->group(heading);
    }

    CLI::Option* add_flag(const char* name, const char* help, bool& target) const {
        return command.add_flag(name, target, help)->group(heading);
    }
};

std::function<void(Text)> into(auto& target, auto parse) {
    return [&target, parse](Text text) { target = parse(text); };
}

std::function<void(Text)> into(auto& target) {
    return [&target](Text text) { target = text; };
}

}  // namespace rastrum::cli
