#include "scenes/readers/ply/header.hpp"

#include <array>

#include <fmt/core.h>

#include "common/support/refusals.hpp"
#include "scenes/readers/import.hpp"

namespace rastrum::ply {
namespace {

constexpr std::array<std::string_view, 5> kKeywords{"element", "property", "comment", "obj_info",
                                                    "end_header"};

Type type_named(std::string_view word, const Tokenizer& text) {
    // Each type's two names, in the order of the enumerators.
    constexpr std::array<std::string_view, 20> kNames{
        "char",   "int8",   "uchar", "uint8",   "short",  "int16",  "ushort",
        "uint16", "int",    "int32", "uint",    "uint32", "long",   "int64",
        "ulong",  "uint64", "float", "float32", "double", "float64"};
    const auto* const found = std::ranges::find(kNames, to_lower(word));
    if (found == kNames.end()) text.fail(fmt::format("unknown property type {}", quote(word)));
    return static_cast<Type>((found - kNames.begin()) / 2);
}

Format read_format(Tokenizer& text) {
    const std::string_view word = text.word();
    if (is_keyword(word, "ascii")) return Format::text;
    if (is_keyword(word, "binary_little_endian")) return Format::little_endian;
    if (is_keyword(word, "binary_big_endian")) return Format::big_endian;
    text.fail(fmt::format("unknown format {}", quote(word)));
}

Element read_element(Tokenizer& text) {
    Element element{to_lower(text.word())};
    text.has_word();
    const std::int64_t count = text.integer();
    if (count < 0) text.fail(fmt::format("the count {} is negative", count));
    element.count = count;
    return element;
}

Property read_property(Tokenizer& text) {
    Property property;
    std::string_view type = text.word();
    if (is_keyword(type, "list")) {
        property.count_type = type_named(text.word(), text);
        type = text.word();
    }
    property.type = type_named(type, text);
    property.name = to_lower(text.word());
    return property;
}

void check_counts(const Header& header) {
    const bool text = header.format == Format::text;
    std::size_t room = header.body.size() + text;  // The last number needs no space after it.
    for (const Element& element : header.elements) {
        std::size_t least = 0;
        for (const Property& property : element.properties) {
            least += text ? 2 : size_of(property.count_type.value_or(property.type));
        }
        if (least > 0 && element.count > room / least) {
            throw InputError(fmt::format(
                "element {}: the file is truncated: {} rows cannot fit in the {} bytes left for "
                "them",
                quote(element.name), element.count, room - std::min<std::size_t>(room, text)));
        }
        if (element.name == "face")
            require_at_most(static_cast<double>(element.count), kMaxPrimitives, "faces");
        if (element.name == "vertex")
            require_at_most(static_cast<double>(element.count), 3 * kMaxPrimitives, "vertices");
        room -= element.count * least;
    }
}

}  // namespace

Header read_header(const TextFile& file) {
    Tokenizer text(file, file.bytes.text());
    text.seek_word();
    if (!is_keyword(text.word(), "ply")) text.fail("not a PLY file: it does not start with 'ply'");
    const bool ends_lines_with_cr = text.next_is('\r') &&
                                    text.position() + 1 != file.bytes.text().end() &&
                                    text.position()[1] != '\n';
    Header header;
    std::optional<Format> format;

    for (std::string keyword; keyword != "end_header";) {
        text.skip_line();
        if (!text.seek_word()) text.fail("the file ends before end_header");
        keyword = to_lower(text.word());
        // Some exporters start with a comment that lacks its keyword. Among the elements, a line
        // that is skipped would shift every value after it.
        if (!header.elements.empty() && !std::ranges::contains(kKeywords, keyword)) {
            text.fail(
                fmt::format("unknown header line {}; is end_header missing?", quote(keyword)));
        }
        if (keyword == "format") format = read_format(text);
        if (keyword == "element") header.elements.push_back(read_element(text));
        if (keyword == "property") {
            if (header.elements.empty()) text.fail("a property comes before any element");
            header.elements.back().properties.push_back(read_property(text));
        }
        if (keyword == "comment" && is_keyword(text.word(), "texturefile")) {
            header.texture_files.push_back(text.rest_of_line());
        }
    }
    if (!format) text.fail("the header has no format line");
    header.format = *format;
    // Binary data may start with the code of a line feed, which is then not a part of a CR LF.
    if (!ends_lines_with_cr || !text.consume('\r')) text.skip_line();
    header.body = {text.position(), file.bytes.text().end()};
    std::erase_if(header.elements,
                  [](const Element& element) { return element.properties.empty(); });
    check_counts(header);
    return header;
}

}  // namespace rastrum::ply
