#include "tests/limits/inputs.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <sys/resource.h>
#include <zlib.h>

namespace rastrum::testing {
namespace {

double seconds_of_children() {
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

std::string big_endian(std::size_t number) {
    return bytes_of({std::byteswap(static_cast<std::uint32_t>(number))});
}

std::string png_chunk(const std::string& typed) {
    return big_endian(typed.size() - 4) + typed +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(typed.data()), typed.size()));
}

}  // namespace

TimedOutcome draw_capped(const Workplace& place, const std::string& arguments, int mebibytes) {
    const std::string cap = mebibytes == 0 ? "" : fmt::format("ulimit -v {}; ", mebibytes << 10);
    const double before = seconds_of_children();
    // Each thread takes address space for its stack and its heap.
    return {place.shell(cap + "$rastrum --backend cpu --threads 2 --size 32x32 -o out.png " +
                        arguments),
            seconds_of_children() - before};
}

std::string joined(int count, const std::function<std::string(int)>& part,
                   std::string_view separator) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text.append(index == 0 ? "" : separator).append(part(index));
    return text;
}

std::string repeated(int count, std::string_view part, std::string_view separator) {
    std::string text = std::string(part).append(separator);
    const std::size_t size = count * text.size() - separator.size();
    while (text.size() < size) text += text;
    text.resize(size);
    return text;
}

std::string gltf_with(std::string_view members) {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, {},
        "buffers": [{{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "accessors": [{{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3}},
                      {{"type": "VEC3", "componentType": 5126, "count": 999999}}]}})",
                       members);
}

std::string doubling_nodes(int levels) {
    const auto level = [](int i) { return fmt::format(R"({{"children": [{0}, {0}]}},)", i + 1); };
    return R"("nodes": [)" + joined(levels, level) + R"({"mesh": 0}])";
}

std::string black_png(std::uint32_t width, std::uint32_t height) {
    const std::vector<Bytef> rows(std::size_t{1 + (width + 7) / 8} * height);
    uLongf size = rows.size() / 100 + 100;
    std::string packed(size, '\0');
    compress2(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), rows.size(), 1);
    return "\x89PNG\r\n\x1a\n" +
           png_chunk("IHDR" + big_endian(width) + big_endian(height) +
                     bytes_of<char>({1, 0, 0, 0, 0})) +
           png_chunk("IDAT" + packed.substr(0, size)) + png_chunk("IEND");
}

std::string obj_with_textures(const Workplace& place, int count,
                              const std::function<std::string(int)>& texture) {
    place.write("m.mtl", joined(count, [&](int i) {
                    return fmt::format("newmtl m{}\nmap_Kd {}\n", i, texture(i));
                }));
    return "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n" +
           joined(count, [](int i) { return fmt::format("usemtl m{}\nf 1/1 2/1 3/1\n", i); });
}

std::string spiral_obj(int corners, int turns) {
    const auto corner = [&](int i) {
        const bool returns = i >= corners / 2;
        const double turn = (returns ? corners - 1 - i : i) * 2.0 * turns / corners;
        const double radius = turn + (returns ? 1 : 1.5), angle = 2 * std::numbers::pi * turn;
        return fmt::format("v {:.6f} {:.6f} 0\n", radius * std::cos(angle),
                           radius * std::sin(angle));
    };
    return joined(corners, corner) + "f" +
           joined(corners, [](int i) { return fmt::format(" {}", i + 1); }) + "\n";
}

}  // namespace rastrum::testing
