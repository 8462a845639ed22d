#include <algorithm>

#include <fmt/core.h>

#include <rastrum/rastrum.hpp>

#include "tests/scenes/readers/samples.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

std::vector<Vec3> triangle() { return {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}; }

Scene read(const std::string& name, const std::string& contents) {
    return load_strictly(ScratchFolder().write(name, contents));
}

std::string error_of(const std::string& name, const std::string& contents) {
    return load_error_of(ScratchFolder().write(name, contents));
}

std::string as_utf16(const std::string& text, bool big_endian) {
    std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : text)
        wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return wide;
}

std::string in_upper_case(std::string text) {
    for (char& letter : text)
        letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return text;
}

std::string binary_stl(std::uint32_t count, float last = 0) {
    return fmt::format("{:80}", "solid, but binary") + bytes_of({count}) +
           bytes_of<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, last}) + "  ";
}

}  // namespace

TEST_CASE("every text format reads alike however it was saved", "[readers]") {
    const auto [name, text] = GENERATE(table<std::string, std::string>({{"é à.obj", kObjTriangle},
                                                                        {"m.STL", kStlTriangle},
                                                                        {"m.Ply", kPlyTriangle},
                                                                        {"m.off", kOffTriangle}}));
    for (const std::string& variant :
         {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), "\xEF\xBB\xBF" + text,
          replaced(text, " ", "\t"), replaced(text, "\n", "  \n\n "), "\n" + text,
          in_upper_case(text), text.substr(0, text.size() - 1), as_utf16(text, false),
          as_utf16(text, true)}) {
        CAPTURE(name, variant);
        const Scene scene = read(name, variant);
        CHECK(drawn_positions(scene) == triangle());
        CHECK(drawn_corners(scene).at(0).normal == Float3{0, 0, 1});
        CHECK(scene.materials()[0].sides == Sides::both);
    }
}

TEST_CASE("a file that is absent, empty or of no known format is refused", "[readers]") {
    const ScratchFolder folder;
    CHECK_CONTAINS(load_error_of(folder / "absent.obj"), "absent.obj: cannot read: No such file");
    CHECK_CONTAINS(error_of("m.stl", ""), "m.stl: the file is empty");
    CHECK_CONTAINS(error_of("m.obj", "# nothing\n"), "m.obj: the file has nothing to draw");
    CHECK_CONTAINS(error_of("m.stl", "solid\nendsolid\n"), "m.stl: the file has nothing to draw");
    CHECK_CONTAINS(error_of("m.blend", "x"), "m.blend: unknown format");
}

TEST_CASE("18. a file cut at any byte is refused by name, or gives its whole triangle",
          "[readers]") {
    const std::string ply = replaced(kPlyTriangle, "ascii", "binary_little_endian");
    const std::string binary_ply = ply.substr(0, ply.find("0 0 0")) +
                                   bytes_of<float>({0, 0, 0, 2, 0, 0, 0, 3, 0}) + '\3' +
                                   bytes_of({0, 1, 2});
    const ScratchFolder folder;
    for (const auto& [name, contents] :
         std::vector<std::pair<std::string, std::string>>{{"m.obj", kObjTriangle},
                                                          {"m.off", kOffTriangle},
                                                          {"text.stl", kStlTriangle},
                                                          {"binary.stl", binary_stl(1)},
                                                          {"text.ply", kPlyTriangle},
                                                          {"binary.ply", binary_ply}}) {
        REQUIRE(drawn_positions(read(name, contents)) == triangle());
        for (std::size_t size = 0; size < contents.size(); ++size) {
            const auto path = folder.write(name, contents.substr(0, size));
            const std::string error = load_error_of(path);
            CAPTURE(path, size, error);
            if (error != "no error") {
                CHECK(error.starts_with(path.string() + ":"));
                continue;
            }
            // An OBJ file that ends before its first face is a point cloud.
            const Scene scene = load(path);
            const bool is_cloud = path.extension() == ".obj" && size <= contents.find('f');
            CHECK((is_cloud ? count_drawn(scene).triangles == 0
                            : drawn_positions(scene) == triangle()));
        }
    }
}

TEST_CASE("binary STL is told by its size, has Z up, and checks its count", "[stl]") {
    const Scene scene = read("m.stl", binary_stl(1));
    CHECK(drawn_positions(scene) == triangle());
    CHECK(scene.presentation.up == Vec3{0, 0, 1});
    CHECK_CONTAINS(error_of("m.stl", binary_stl(4'000'000'000)),
                   "byte 134: the file is truncated: it holds 1 of 4000000000");
    CHECK_CONTAINS(error_of("m.stl", binary_stl(1).substr(0, 120)), "it holds 0 of 1");
    CHECK_CONTAINS(error_of("m.stl", binary_stl(1, NAN)),
                   "byte 96: triangle 1 has a corner that is not finite");
    CHECK_CONTAINS(warnings_of(ScratchFolder().write("m.stl", binary_stl(0))), "1 are drawn");
}

TEST_CASE("text STL has several solids, and may end after a whole facet", "[stl]") {
    const std::string text = kStlTriangle;
    const Scene scene =
        read("m.stl", text + "solid empty\nendsolid\n" + replaced(text, "pièce", "lid 2"));
    CHECK(count_drawn(scene).instances == 2);
    CHECK(scene.nodes().back().name == "lid 2");

    const ScratchFolder folder;
    const auto cut = folder.write("m.stl", text.substr(0, text.find("endsolid")));
    CHECK_CONTAINS(warnings_of(cut), "m.stl:8: the file ends without endsolid");
    CHECK(drawn_positions(load(cut)) == triangle());
    CHECK_CONTAINS(error_of("m.stl", text.substr(0, text.find(" endloop"))),
                   "m.stl:7: the file ends inside a facet");
    CHECK_CONTAINS(error_of("m.stl", replaced(text, "vertex 2", "vertex inf")),
                   "m.stl:5: 'inf' is not a finite");
}

TEST_CASE("an STL file of many pieces is welded across them", "[stl]") {
    constexpr int kSquares = 12'000;
    std::string text = "solid ribbon\n";
    for (int i = 0; i < kSquares; ++i) {
        constexpr const char* kFacet =
            "facet normal 0 0 1\nouter loop\nvertex {} 0 0\nvertex {} 0\nvertex {} 1 "
            "0\nendloop\nendfacet\n";
        text += fmt::format(kFacet, i, fmt::format("{} 0", i + 1), i + 1) +
                fmt::format(kFacet, i, fmt::format("{} 1", i + 1), i);
    }
    const Scene scene = read("m.stl", text + "endsolid\n");
    CHECK(surface_area(scene) == kSquares);
    CHECK(scene.mesh(MeshId{0}).positions.size() == 2U * (kSquares + 1));
}

TEST_CASE("binary PLY has either byte order, any types and any order of elements", "[ply]") {
    const bool big = GENERATE(false, true);
    const auto put = [&](auto... values) {
        const auto one = [&](std::string bytes) {
            return big ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
        };
        return (one(bytes_of({values})) + ...);
    };
    // The first byte of a little-endian body is a line feed.
    const std::string file =
        fmt::format(
            "ply\nformat binary_{}_endian 1.0\nelement extra 1\nproperty short a\nproperty list "
            "uint8 double b\n"
            "element face 1\nproperty list int ushort vertex_index\n"
            "element vertex 3\nproperty char z\nproperty double x\nproperty uint y\nend_header\n",
            big ? "big" : "little") +
        put(std::int16_t{10}, std::uint8_t{1}, 0.5, 3, std::uint16_t{0}, std::uint16_t{1},
            std::uint16_t{2}) +
        put('\0', 0.0, 0U, '\0', 2.0, 0U, '\0', 0.0, 3U);
    CHECK(drawn_positions(read("m.ply", file)) == triangle());
    CHECK_CONTAINS(error_of("m.ply", file.substr(0, file.size() - 2)),
                   "vertex 3 of 3: the file is truncated");
}

TEST_CASE("PLY strips alternate their winding and restart at -1", "[ply]") {
    const Scene scene =
        read("m.ply",
             "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float "
             "y\nproperty float z\n"
             "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
             "0 0 0\n1 0 0\n0 1 0\n1 1 0\n2 0 0\n8 0 1 2 3 -1 1 4 3\n");
    CHECK(surface_area(scene) == 1.5);
    for (const Corner& corner : drawn_corners(scene)) CHECK(corner.normal == Float3{0, 0, 1});
}

TEST_CASE("PLY colours are sRGB, on vertices or on faces", "[ply]") {
    const auto [type, values] = GENERATE(table<std::string, std::string>(
        {{"uchar", " 255 128 0"}, {"float", " 1 0.50196078 0"}, {"ushort", " 65535 32896 0"}}));
    const std::string properties =
        fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
    const std::string on_faces = replaced(
        replaced(kPlyTriangle, "end_header", properties + "end_header"), "1 2\n", "1 2" + values);
    const std::string on_vertices =
        replaced(replaced(kPlyTriangle, "element face", properties + "element face"), " 0\n",
                 " 0" + values + "\n");
    for (const std::string& text : {on_faces, on_vertices}) {
        const Scene scene = read("m.ply", text);
        const Float4 color = drawn_corners(scene).at(2).color;
        CHECK(color == Float4{1, color[1], 0, 1});
        CHECK(color[1] == Approx(0.2158605));
        CHECK(scene.materials()[0].base_color == Color{1, 1, 1});
    }
}

TEST_CASE("PLY has textures, and without faces is a point cloud", "[ply]") {
    const ScratchFolder folder;
    folder.write("my skin.png", encode_png(image_of({1, 1}, {{1, 2, 3}})));
    std::string text = replaced(kPlyTriangle, "comment pièce", "comment TextureFile my skin.png");
    text = replaced(replaced(text, "end_header", "property list uchar float texcoord\nend_header"),
                    "1 2\n", "1 2 6 0 0 1 0 0.5 0.75\n");
    const Scene scene = load_strictly(folder.write("m.ply", text));
    CHECK(drawn_corners(scene).at(2).uv == Float2{0.5, 0.25});
    CHECK(scene.materials()[0].base_color_map);

    const Scene cloud =
        read("m.ply", replaced(replaced(kPlyTriangle, "face 1", "face 0"), "3 0 1 2\n", ""));
    CHECK(count_drawn(cloud).points == 3);
}

TEST_CASE("a malformed PLY names the place and the cause", "[ply]") {
    const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
        {"vertex 3", "vertex 4000000000",
         "element 'vertex': the file is truncated: 4000000000 rows"},
        {"3 0 1 2", "3 0 1 7", "m.ply:14: face 1 of 1: vertex 7 is used, but the file has 3"},
        {"3 0 1 2", "3 0 1", "face 1 of 1: the file is truncated"},
        {"3 0 1 2", "2000000000 0 1 2", "m.ply:14: face 1 of 1: a list of 2000000000 values"},
        {"2 0 0", "2 nan 0", "m.ply:12: vertex 2 of 3: nan is not a finite number"},
        {"float y", "real y", "m.ply:6: unknown property type 'real'"},
        {"end_header", "", "m.ply:11: unknown header line '0'; is end_header missing?"},
        {"property float z", "proprety float z", "m.ply:7: unknown header line 'proprety'"},
    }));
    CHECK_CONTAINS(error_of("m.ply", replaced(kPlyTriangle, from, to)), message);
}

TEST_CASE("OFF has face colours, and checks its counts and indices", "[off]") {
    CHECK(drawn_corners(read("m.off", replaced(kOffTriangle, "1 2\n", "1 2 255 0 0\n")))
              .at(0)
              .color == Float4{1, 0, 0, 1});
    CHECK(drawn_positions(read("m.off", replaced(kOffTriangle, "OFF\n# pièce\n", "OFF"))) ==
          triangle());
    CHECK_CONTAINS(error_of("m.off", replaced(kOffTriangle, "1 2\n", "1 9\n")),
                   "m.off:7: vertex 9 is used");
    CHECK_CONTAINS(error_of("m.off", replaced(kOffTriangle, "3 1 0", "3 2 0")),
                   "ends after 1 of 2 faces");
    CHECK_CONTAINS(error_of("m.off", replaced(kOffTriangle, "3 1 0", "999999999 1 0")),
                   "m.off:3: a count of 999999999");
}
