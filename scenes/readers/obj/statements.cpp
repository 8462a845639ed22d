#include "scenes/readers/obj/statements.hpp"

#include <limits>

#include <fmt/core.h>

#include <rastrum/limits.hpp>

#include "scenes/readers/parallel.hpp"
#include "scenes/readers/primitives.hpp"
#include "scenes/readers/surface/colors.hpp"

namespace rastrum::obj {
namespace {

/// What a piece must know of the text before it.
struct State {
    std::int64_t positions = 0, uvs = 0, normals = 0;
    std::optional<std::uint32_t> smoothing_group;
};

std::uint32_t read_smoothing_group(Tokenizer& text) {
    const std::string_view word = text.word();
    if (word.empty() || is_keyword(word, "off")) return kFlat;
    std::uint32_t group = 1;  // As for "on".
    std::from_chars(word.begin(), word.end(), group);
    return group;
}

/// The state after a piece, counted from its start.
State survey(Tokenizer text) {
    State state;
    for (; text.seek_word(); text.skip_line()) {
        const std::string_view keyword = text.word();
        state.positions += is_keyword(keyword, "v");
        state.uvs += is_keyword(keyword, "vt");
        state.normals += is_keyword(keyword, "vn");
        if (is_keyword(keyword, "s")) state.smoothing_group = read_smoothing_group(text);
    }
    return state;
}

/// Statements of the format, and of its common extensions, that change nothing in a picture.
bool is_harmless(std::string_view keyword) {
    constexpr std::array<std::string_view, 12> kHarmless{
        "vp",       "vw",       "t",      "mg",     "bevel",      "lod",
        "c_interp", "d_interp", "usemap", "maplib", "shadow_obj", "trace_obj"};
    return std::ranges::contains(kHarmless, to_lower(keyword));
}

class PieceReader {
public:
    PieceReader(const TextFile& file, std::string_view text, State before, const State& whole)
        : text_(file, text, Continuation::backslash),
          file_end_(file.bytes.text().end()),
          state_(before),
          whole_(whole) {}

    Piece read(const State& after) {
        piece_.positions.reserve(after.positions - state_.positions);
        piece_.uvs.reserve(after.uvs - state_.uvs);
        piece_.normals.reserve(after.normals - state_.normals);
        for (; text_.seek_word(); text_.skip_line()) read_statement(text_.word());
        if (state_.positions != after.positions || state_.uvs != after.uvs ||
            state_.normals != after.normals) {
            text_.fail("a line before this one has a misplaced backslash");
        }
        return std::move(piece_);
    }

private:
    void read_statement(std::string_view keyword) {
        using enum Directive::Kind;
        if (is_keyword(keyword, "v")) return read_position();
        if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) return read_face();
        if (is_keyword(keyword, "vt")) return read_uv();
        if (is_keyword(keyword, "vn")) return read_normal();
        if (is_keyword(keyword, "l")) return read_line();
        if (is_keyword(keyword, "p")) return read_points();
        if (is_keyword(keyword, "o")) return direct(object);
        if (is_keyword(keyword, "g")) return direct(group);
        if (is_keyword(keyword, "usemtl")) return direct(material);
        if (is_keyword(keyword, "mtllib")) return direct(library);
        if (is_keyword(keyword, "s")) {
            state_.smoothing_group = read_smoothing_group(text_);
        } else if (!is_harmless(keyword)) {
            complain(
                fmt::format("the statement {} is not supported, and is ignored", quote(keyword)));
        }
    }

    void direct(Directive::Kind kind) {
        const std::string_view name = text_.name();
        if (name.size() > kMaxNameBytes)
            text_.fail(fmt::format("a name may have at most {} bytes", kMaxNameBytes));
        piece_.directives.push_back({kind, name, piece_.counts});
    }

    void complain(const std::string& cause) {
        constexpr std::size_t kMostComplaints = 4;
        std::vector<Complaint>& complaints = piece_.complaints;
        if (complaints.size() < kMostComplaints &&
            !std::ranges::contains(complaints, cause, &Complaint::cause)) {
            complaints.push_back({text_.position(), cause});
        }
    }

    void read_position() {
        piece_.positions.push_back({text_.number(), text_.number(), text_.number()});
        ++state_.positions;
        // One more number is a weight, which only curves use. Three or four are a colour.
        Float4 color = kNoColor;
        std::size_t count = 0;
        while (count < color.size() && text_.has_word()) color[count++] = text_.float_number();
        if (count < 3) return;
        piece_.colors.resize(piece_.positions.size(), kNoColor);
        piece_.colors.back() = color;
    }

    void read_uv() {
        const float u = text_.float_number();
        piece_.uvs.push_back({u, 1 - (text_.has_word() ? text_.float_number() : 0)});
        ++state_.uvs;
    }

    /// Exporters write NaN for the normal of a face without area. Zero means that it has none.
    void read_normal() {
        Float3& normal = piece_.normals.emplace_back();
        ++state_.normals;
        for (float& part : normal) {
            const std::optional<float> value = text_.try_float();
            if (!value) {
                if (!text_.has_word()) text_.number();
                complain("a normal is not a finite number, and is made from the faces instead");
                normal = {};
                return;
            }
            part = *value;
        }
    }

    /// Indices count from 1, or backwards from the latest element when negative.
    std::uint32_t read_index(std::int64_t State::* elements, const char* kind) {
        const std::int64_t index = text_.integer();
        const std::int64_t resolved = index < 0 ? state_.*elements + index : index - 1;
        if (resolved >= 0 && resolved < whole_.*elements)
            return static_cast<std::uint32_t>(resolved);
        if (whole_.*elements == 0 && elements != &State::positions) {
            // Some exporters write these indices even when they leave out the data.
            if (!std::exchange(complained_of_absence_[elements == &State::uvs], true))
                complain(fmt::format("faces have {} indices, but the file has no {}s", kind, kind));
            return kNoIndex;
        }
        if (index == 0) text_.fail(fmt::format("{} 0 is used, but indices count from 1", kind));
        text_.fail(fmt::format("{} {} is used, but the file has {}{}", kind, index,
                               (index < 0 ? state_ : whole_).*elements,
                               index < 0 ? " so far" : ""));
    }

    void read_corner(Corners& corners) {
        corners.positions.push_back(read_index(&State::positions, "vertex"));
        if (state_.smoothing_group)
            corners.set_last(&Corners::smoothing_groups, *state_.smoothing_group);
        if (!text_.consume('/')) return;
        if (!text_.at_word_end() && !text_.next_is('/')) {
            corners.set_last(&Corners::uvs, read_index(&State::uvs, "texture coordinate"));
        }
        if (text_.consume('/') && !text_.at_word_end()) {
            corners.set_last(&Corners::normals, read_index(&State::normals, "normal"));
        }
    }

    void read_face() {
        Corners& corners = piece_.faces.corners;
        const std::size_t first = corners.positions.size();
        while (text_.has_word()) read_corner(corners);
        const std::size_t size = corners.positions.size() - first;
        if (size >= 3) {
            piece_.faces.sizes.push_back(static_cast<std::uint32_t>(size));
            piece_.counts[2] += size - 2;
            return;
        }
        if (text_.position() == file_end_) text_.fail("the file ends inside a face");
        complain("a face with fewer than 3 corners is left out");
        for (const auto attribute : kCornerAttributes) {
            (corners.*attribute).resize(std::min((corners.*attribute).size(), first));
        }
    }

    Indices read_vertex_list() {
        Corners corners;
        while (text_.has_word()) read_corner(corners);
        return std::move(corners.positions);
    }

    void read_line() {
        append_line_strip(read_vertex_list(), piece_.lines);
        piece_.counts[1] = piece_.lines.size() / 2;
    }

    void read_points() {
        std::ranges::copy(read_vertex_list(), std::back_inserter(piece_.points));
        piece_.counts[0] = piece_.points.size();
    }

    Tokenizer text_;
    const char* file_end_;
    State state_;
    const State& whole_;
    Piece piece_;
    std::array<bool, 2> complained_of_absence_{};
};

}  // namespace

std::vector<Piece> read_pieces(const TextFile& file) {
    const auto texts =
        file.split([](std::string_view line) { return !ends_in_continuation(line); });
    // A quick first pass tells each piece how many vertices come before it.
    std::vector<State> states(texts.size() + 1);
    run_jobs(texts.size(), [&](std::size_t piece) {
        states[piece + 1] = survey({file, texts[piece], Continuation::backslash});
        file.bytes.evict(texts[piece]);
    });
    for (std::size_t piece = 0; piece < texts.size(); ++piece) {
        const State& before = states[piece];
        State& after = states[piece + 1];
        after = {before.positions + after.positions, before.uvs + after.uvs,
                 before.normals + after.normals,
                 after.smoothing_group ? after.smoothing_group : before.smoothing_group};
    }
    std::vector<Piece> pieces(texts.size());
    run_jobs(texts.size(), [&](std::size_t piece) {
        pieces[piece] =
            PieceReader(file, texts[piece], states[piece], states.back()).read(states[piece + 1]);
        file.bytes.evict(texts[piece]);
    });
    return pieces;
}

}  // namespace rastrum::obj
