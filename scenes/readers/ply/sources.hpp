#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <fmt/core.h>

#include "scenes/readers/import.hpp"
#include "scenes/readers/ply/header.hpp"

/// The two ways in which a PLY body yields its numbers. A number need not be finite.
namespace rastrum::ply {

class BinarySource {
public:
    BinarySource(const TextFile& file, const Header& header)
        : file_(file),
          at_(header.body.begin()),
          end_(header.body.end()),
          swapped_(header.format == Format::big_endian) {}

    double next(Type type) {
        return with_type(type, [&]<class T>(T) {
            if (std::cmp_less(end_ - at_, sizeof(T))) fail("the file is truncated");
            std::array<char, sizeof(T)> bytes;
            std::memcpy(bytes.data(), at_, bytes.size());
            at_ += bytes.size();
            if (swapped_) std::ranges::reverse(bytes);
            return static_cast<double>(std::bit_cast<T>(bytes));
        });
    }
    double next_whole(Type type) { return next(type); }

    /// Says whether the row had more values than it should.
    static bool end_row() { return false; }
    std::string_view rest() const { return {at_, end_}; }
    std::string place() const {
        return fmt::format("{}: byte {}", file_.path.string(), at_ - file_.bytes.text().begin());
    }
    [[noreturn]] static void fail(const char* cause) { throw InputError(cause); }

private:
    const TextFile& file_;
    const char *at_, *end_;
    bool swapped_;
};

/// A row starts on a new line, and may run over several.
class TextSource {
public:
    TextSource(const TextFile& file, const Header& header)
        : file_(file), text_(file, header.body) {}

    double next(Type /*unused*/) {
        seek();
        if (const std::optional<double> value = text_.try_number()) return *value;
        const std::string_view word = text_.word();
        if (const std::optional<double> value = to_number(word)) return *value;
        throw InputError(quote(word) + " is not a number");
    }
    double next_whole(Type /*unused*/) {
        seek();
        return static_cast<double>(text_.integer());
    }

    bool end_row() {
        if (!text_.has_word()) return false;
        while (!text_.word().empty()) {
        }
        return true;
    }
    std::string_view rest() const { return {text_.position(), file_.bytes.text().end()}; }
    std::string place() const { return file_.place(text_.position()); }

private:
    void seek() {
        if (!text_.seek_word()) throw InputError("the file is truncated");
    }

    const TextFile& file_;
    Tokenizer text_;
};

}  // namespace rastrum::ply
