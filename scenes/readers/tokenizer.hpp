#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/support/bytes.hpp"
#include "common/support/suffix.hpp"

namespace rastrum {

struct TextFile {
    std::filesystem::path path;
    Bytes bytes;

    /// "path:line" of a position in the text. It counts the lines, so keep it for messages.
    std::string place(const char* position) const;
    [[noreturn]] void fail(const char* position, const std::string& cause) const;

    /// Pieces of about a megabyte, each ending with a line that `may_end` accepts.
    std::vector<std::string_view> split(const std::function<bool(std::string_view)>& may_end) const;
};

/// Whether a backslash at the end of a line joins the next one to it.
enum class Continuation : std::uint8_t { none, backslash };

constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
/// Control characters count, because old tools pad text with NUL and end it with Ctrl-Z.
constexpr bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

/// `keyword` is in lower case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, {}, [](char letter) { return to_lower(letter); });
}

std::string_view trimmed(std::string_view text);
bool ends_in_continuation(std::string_view line);
/// The text before a `#` that follows a space.
std::string_view without_comment(std::string_view text);
/// A whole word as a number, which may have a plus sign or a decimal comma, or not be finite.
std::optional<double> to_number(std::string_view word);
/// Short, and in quotes, for a message.
std::string quote(std::string_view word);

/// Reads words and numbers line by line. Lines end in LF, CR LF or CR, and a word that starts with
/// `#` begins a comment. Errors are FileErrors with the line.
class Tokenizer {
public:
    Tokenizer(const TextFile& file, std::string_view part,
              Continuation continuation = Continuation::none)
        : file_(file), at_(part.begin()), end_(part.end()), continuation_(continuation) {}

    const char* position() const { return at_; }
    [[noreturn]] void fail(const std::string& cause) const { file_.fail(at_, cause); }

    /// Whether the line has another word. Moves to its start.
    bool has_word() {
        while (at_ != end_ && is_space(*at_) && !is_line_end(*at_)) ++at_;
        if (at_ == end_ || is_line_end(*at_) || *at_ == '#') return false;
        return *at_ != '\\' || has_word_after_backslash();
    }

    /// Moves to the next word on this line or a later one. False at the end of the text.
    bool seek_word() {
        while (!has_word()) {
            if (at_ == end_) return false;
            skip_line();
        }
        return true;
    }

    /// Empty at the end of the line.
    std::string_view word() {
        if (!has_word()) return {};
        const char* const start = at_;
        while (at_ != end_ && !is_space(*at_)) ++at_;
        return {start, at_};
    }

    /// Reads the next word if it is a finite number.
    std::optional<double> try_number() {
        double value = 0;
        if (has_word()) {
            const auto [next, error] = std::from_chars(at_, end_, value);
            if (error == std::errc{} && ends_word(next) && std::isfinite(value)) {
                at_ = next;
                return value;
            }
        }
        return try_unusual_number();
    }

    std::optional<float> try_float() {
        constexpr double kLargest = std::numeric_limits<float>::max();
        const std::optional<double> value = try_number();
        if (!value) return std::nullopt;
        return static_cast<float>(std::clamp(*value, -kLargest, kLargest));
    }

    /// These two fail where those above give nothing.
    double number() {
        const std::optional<double> value = try_number();
        return value ? *value : fail_at_number();
    }
    float float_number() {
        const std::optional<float> value = try_float();
        return value ? *value : fail_at_number();
    }

    /// The whole number at the very position, which a slash may end too.
    std::int64_t integer() {
        std::int64_t value = 0;
        const auto [next, error] = std::from_chars(at_, end_, value);
        if (error != std::errc{} || !(ends_word(next) || *next == '/')) return unusual_integer();
        at_ = next;
        return value;
    }

    bool at_word_end() const { return ends_word(at_); }
    bool next_is(char letter) const { return at_ != end_ && *at_ == letter; }
    bool consume(char letter) {
        if (!next_is(letter)) return false;
        ++at_;
        return true;
    }

    /// The rest of the line without its outer spaces. A `#` is a part of it.
    std::string_view rest_of_line();
    /// The same, after any continuation that comes first.
    std::string_view name() {
        has_word();
        return rest_of_line();
    }
    /// Moves past the end of the line, and of those that continue it.
    void skip_line();

private:
    bool ends_word(const char* next) const {
        return next == end_ || is_space(*next) || *next == '#' || *next == '\\';
    }
    const char* line_end() const;
    bool has_word_after_backslash();
    std::optional<double> try_unusual_number();
    [[noreturn]] float fail_at_number();
    std::int64_t unusual_integer();

    const TextFile& file_;
    const char *at_, *end_;
    Continuation continuation_;
};

}  // namespace rastrum
