#include "tests/corpus/counts.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace rastrum::testing {
namespace {

using Words = std::vector<std::string>;

Words words_of(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// The value is right only for a whole number that is not negative, such as a list's length.
std::size_t read_ply_value(std::istream& file, const std::string& format, const std::string& type) {
    if (format == "ascii") return std::stoul(*std::istream_iterator<std::string>(file));
    static const std::map<std::string, std::size_t> sizes{
        {"uchar", 1}, {"uint8", 1}, {"short", 2}, {"ushort", 2},  {"int", 4},
        {"int32", 4}, {"uint", 4},  {"float", 4}, {"float32", 4}, {"double", 8}};
    std::string bytes(sizes.at(type), '\0');
    file.read(bytes.data(), std::ssize(bytes));
    if (format == "binary_little_endian") std::ranges::reverse(bytes);
    std::size_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

}  // namespace

std::size_t count_obj_triangles(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::size_t triangles = 0;
    for (std::string line; std::getline(file, line);) {
        const Words words = words_of(line.substr(0, line.find('#')));
        if (words.size() > 3 && words[0] == "f") triangles += words.size() - 3;
    }
    return triangles;
}

std::size_t count_stl_triangles(const std::filesystem::path& path) {
    std::ifstream file(path);
    const auto facets = std::count(std::istream_iterator<std::string>(file), {}, "endfacet");
    return facets > 0 ? facets : (file_size(path) - 84) / 50;
}

PlyCounts count_ply(const std::filesystem::path& path) {
    struct Element {
        std::size_t rows;
        std::vector<Words> properties;
    };
    std::ifstream file(path, std::ios::binary);
    std::string format;
    std::vector<Element> elements;
    PlyCounts counts;
    for (std::string line; std::getline(file, line) && !line.starts_with("end_header");) {
        const Words words = words_of(line);
        if (line.starts_with("format")) format = words[1];
        if (line.starts_with("element")) elements.push_back({std::stoul(words[2])});
        if (line.starts_with("element vertex")) counts.vertices = elements.back().rows;
        if (line.starts_with("property")) elements.back().properties.push_back(words);
    }
    for (const auto& [rows, properties] : elements) {
        for (std::size_t row = 0; row < rows; ++row) {
            for (const Words& property : properties) {
                const std::size_t length =
                    property[1] == "list" ? read_ply_value(file, format, property[2]) : 1;
                for (std::size_t i = 0; i < length; ++i)
                    read_ply_value(file, format, property[property.size() - 2]);
                if (property.back().starts_with("vertex_ind")) counts.triangles += length - 2;
            }
        }
    }
    return counts;
}

}  // namespace rastrum::testing
