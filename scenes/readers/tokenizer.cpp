#include "scenes/readers/tokenizer.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "scenes/readers/import.hpp"

namespace rastrum {
namespace {

/// memchr finds one letter, so look for each in a window: a file may have none of either.
const char* find_line_end(const char* at, const char* end) {
    constexpr std::ptrdiff_t kWindow = 128;
    while (at != end) {
        const std::string_view window(at, std::min(end - at, kWindow));
        const std::size_t feed = std::min(window.find('\n'), window.size());
        at += std::min(window.substr(0, feed).find('\r'), feed);
        if (at != window.end()) break;
    }
    return at;
}

const char* past_line_end(const char* at, const char* end) {
    if (at == end) return at;
    return at + (*at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1);
}

}  // namespace

std::string TextFile::place(const char* position) const {
    const char* const end = bytes.text().end();
    std::size_t line = 1;
    for (const char* at = find_line_end(bytes.text().begin(), end); at < position; ++line) {
        at = find_line_end(past_line_end(at, end), end);
    }
    return fmt::format("{}:{}", path.string(), line);
}

void TextFile::fail(const char* position, const std::string& cause) const {
    throw FileError(place(position) + ": " + cause);
}

std::vector<std::string_view> TextFile::split(
    const std::function<bool(std::string_view)>& may_end) const {
    constexpr std::ptrdiff_t kPieceSize = 1 << 20;
    const char* const end = bytes.text().end();
    std::vector<std::string_view> pieces;
    for (const char* start = bytes.text().begin(); start != end; start = pieces.back().end()) {
        const char* at = start + std::min(end - start, kPieceSize);
        at = past_line_end(find_line_end(at, end), end);
        for (bool done = false; !done && at != end;) {
            const char* const line_end = find_line_end(at, end);
            done = may_end({at, line_end});
            at = past_line_end(line_end, end);
        }
        pieces.emplace_back(start, at);
        bytes.evict(pieces.back());
    }
    return pieces;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

bool ends_in_continuation(std::string_view line) {
    return trimmed(line).ends_with('\\') && !line.contains('#');
}

std::string_view without_comment(std::string_view text) {
    return trimmed(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
}

std::optional<double> to_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    std::string text(word);
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [next, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || next != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string quote(std::string_view word) {
    constexpr std::size_t kLongest = 40;
    std::string shown(word.substr(0, kLongest));
    std::ranges::replace(shown, '\0', '?');
    return fmt::format("'{}{}'", shown, word.size() > kLongest ? "..." : "");
}

const char* Tokenizer::line_end() const { return find_line_end(at_, end_); }

std::string_view Tokenizer::rest_of_line() { return trimmed({at_, line_end()}); }

void Tokenizer::skip_line() {
    for (bool continued = true; continued;) {
        const bool at_line_end = at_ == end_ || is_line_end(*at_);
        const std::string_view rest(at_, at_line_end ? at_ : line_end());
        continued = continuation_ == Continuation::backslash && ends_in_continuation(rest);
        at_ = past_line_end(rest.end(), end_);
    }
}

bool Tokenizer::has_word_after_backslash() {
    if (continuation_ == Continuation::none) return true;
    while (next_is('\\')) {
        const char* const end = std::find_if(
            at_ + 1, end_, [](char letter) { return !is_space(letter) || is_line_end(letter); });
        if (end != end_ && !is_line_end(*end)) return true;
        at_ = past_line_end(end, end_);
        while (at_ != end_ && is_space(*at_) && !is_line_end(*at_)) ++at_;
    }
    return has_word();
}

std::optional<double> Tokenizer::try_unusual_number() {
    const char* const start = at_;
    const std::optional<double> value = to_number(word());
    if (value && std::isfinite(*value)) return value;
    at_ = start;
    return std::nullopt;
}

float Tokenizer::fail_at_number() {
    const std::string_view text = word();
    if (text.empty()) {
        fail(at_ == file_.bytes.text().end() ? "the file ends where a number belongs"
                                             : "the line ends where a number belongs");
    }
    fail(quote(text) + " is not a finite number");
}

std::int64_t Tokenizer::unusual_integer() {
    constexpr double kLargestExact = 0x1p53;
    const char* const start = at_;
    const double value = number();
    if (value != std::floor(value) || std::abs(value) > kLargestExact) {
        fail(quote(trimmed({start, at_})) + " is not a whole number in range");
    }
    return static_cast<std::int64_t>(value);
}

}  // namespace rastrum
