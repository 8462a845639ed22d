#include <sys/stat.h>

#include <rastrum/rastrum.hpp>

#include "scenes/readers/read_model.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace rastrum;
using namespace rastrum::testing;

namespace {

/// A textured triangle whose material `paint` is in the library that a test writes.
struct Model {
    ScratchFolder folder;
    std::filesystem::path path;

    explicit Model(const std::string& statements,
                   const std::string& uses = "mtllib m.mtl\nusemtl paint\n") {
        folder.write("model/m.mtl", "newmtl paint\n" + statements + "\n");
        path = folder.write("model/a.obj",
                            uses + "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    }
    void add_image(const std::string& name,
                   const Image& image = image_of({1, 1}, {{10, 20, 30}})) const {
        folder.write("model/" + name, encode_png(image));
    }
    Material material() const { return load_strictly(path).materials().back(); }
    Image decoded(std::optional<TextureMap> Material::* map) const {
        const Scene scene = load_strictly(path);
        return scene.texture((scene.materials().back().*map).value().texture).decode();
    }
};

}  // namespace

TEST_CASE("textures are found as exporters spell them", "[mtl]") {
    const auto [spelling, file] = GENERATE(table<std::string, std::string>({
        {"maps\\wood.png", "maps/wood.png"},
        {".\\\\maps\\\\wood.png", "maps/wood.png"},
        {"\"old paint.png\"", "old paint.png"},
        {"old  paint.png  # a comment", "old  paint.png"},
        {"old%20paint.png", "old paint.png"},
        {"wood #2.png", "wood #2.png"},
        {"MAPS/Wood.PNG", "maps/wood.png"},
        {"bois d'été.png", "bois d'été.png"},
        {"C:\\Users\\ann\\maps\\wood.png", "maps/wood.png"},
        {"file:///home/ann/wood.png", "wood.png"},
        {"../common/wood.png", "../common/wood.png"},
        {"wood.png", "Textures/wood.png"},
        {"-s 2 2 -blendu off 01 - wood.png -bm 1", "- wood.png"},
    }));
    CAPTURE(spelling);
    const Model model("map_Kd " + spelling);
    model.add_image(file);
    model.add_image("01 - wood.png");
    CHECK(model.decoded(&Material::base_color_map).at(0, 0) == Rgba8{10, 20, 30});
}

TEST_CASE("libraries and materials are found as exporters spell them", "[mtl]") {
    const std::string uses = GENERATE("mtllib \"m.mtl\"\nusemtl\tpaint \n",
                                      "usemtl PAINT # red\nmtllib .\\M.MTL # all\n",
                                      "mtllib other.mtl m.mtl\nusemtl paint\n",
                                      "mtllib other.mtl my\\ library.mtl\nusemtl Material #25\n",
                                      "mtllib my library.mtl\nusemtl Material #25\n");
    const Model model("Kd 0.5 0.25 0", uses);
    model.folder.write("model/other.mtl", "");
    model.folder.write("model/my library.mtl",
                       "newmtl Material #24\nKd 1\nnewmtl Material #25\nKd .5 .25 0\n");
    CHECK(model.material().base_color == Color{0.5, 0.25, 0});
}

TEST_CASE("Pr or Pm makes a material physical", "[mtl]") {
    CHECK(Model("Ks 1 1 1").material().reflectance == Reflectance::blinn_phong);
    const Material material = Model("Ks 1 1 1\nPr 0.25\nPm 2").material();
    CHECK(material.reflectance == Reflectance::metallic_roughness);
    CHECK(material.physical.roughness == 0.25F);
    CHECK(material.physical.metallic == 1);
}

TEST_CASE("map options apply in coordinates whose v runs up", "[mtl]") {
    const Model model("Kd 0 0 0\nmap_Kd -o 0.25 0.5 -s 2 3 1 -clamp on a.png");
    model.add_image("a.png");
    const Material material = model.material();
    CHECK(material.base_color == Color{1, 1, 1});
    CHECK(material.base_color_map->uv_transform == std::array<float, 6>{2, 0, 0.25, 0, 3, -2.5});
    CHECK(material.base_color_map->sampler.wrap_v == Wrap::clamp);
}

TEST_CASE("d decides opacity before Tr, and Tr 1 alone is opaque", "[mtl]") {
    const auto [statements, alpha] = GENERATE(table<std::string, float>({{"d 0.75\nTr 0.5", 0.75F},
                                                                         {"Tr 1\nd 1", 1},
                                                                         {"Tr 0.25", 0.75F},
                                                                         {"Tr 1", 1},
                                                                         {"d -halo 0.5", 0.5F}}));
    const Material material = Model(statements).material();
    CHECK(material.base_color.a == alpha);
    CHECK(material.alpha_mode == (alpha < 1 ? AlphaMode::blend : AlphaMode::opaque));

    const Model hidden("d 0");
    CHECK_CONTAINS(warnings_of(hidden.path), "drawn opaque");
    CHECK(load(hidden.path).materials().back().base_color.a == 1);
}

TEST_CASE("an opacity map becomes the alpha of the base colour", "[mtl]") {
    const Model model("map_Kd a.png\nmap_d holes.png");
    model.add_image("a.png");
    model.add_image("holes.png", GENERATE(image_of({2, 1}, {{0, 0, 0}, {200, 200, 200}}),
                                          image_of({2, 1}, {{9, 9, 9, 0}, {9, 9, 9, 200}})));
    CHECK(model.decoded(&Material::base_color_map) ==
          image_of({2, 1}, {{10, 20, 30, 0}, {10, 20, 30, 200}}));
    CHECK(model.material().alpha_mode == AlphaMode::blend);
}

TEST_CASE("a bump map leans normals downhill, unless it is a normal map already", "[mtl]") {
    const Model model("map_Bump -bm 2 a.png");
    constexpr Rgba8 kLow{0, 0, 0}, kHigh{255, 255, 255};
    model.add_image("a.png",
                    image_of({3, 3}, {kLow, kHigh, kLow, kLow, kLow, kHigh, kLow, kLow, kLow}));
    const Rgba8 centre =
        model.decoded(&Material::normal_map).at(1, 1);  // High above and to the right.
    CHECK(centre.r < 127);
    CHECK(centre.g < 127);
    CHECK(model.material().normal_scale == 2);

    const Image normals = image_of({1, 1}, {{120, 130, 250}});
    model.add_image("a.png", normals);
    CHECK(model.decoded(&Material::normal_map) == normals);
}

TEST_CASE("a missing texture or material is a warning, and an error when strict", "[mtl]") {
    const auto [statements, uses, message] = GENERATE(table<std::string, std::string, std::string>({
        {"map_Kd gone.png", "mtllib m.mtl\nusemtl paint\n",
         "m.mtl:2: texture 'gone.png' was not found"},
        {"map_Kd pipe.png", "mtllib m.mtl\nusemtl paint\n", "not a regular file"},
        {"map_Kd m.mtl", "mtllib m.mtl\nusemtl paint\n", "m.mtl: not a PNG"},
        {"map_Kd https://example.invalid/a.png", "mtllib m.mtl\nusemtl paint\n", "network address"},
        {"Kd red", "mtllib m.mtl\nusemtl paint\n", "m.mtl:2: 'red' is not a finite number"},
        {"", "mtllib gone.mtl\nusemtl paint\n",
         "a.obj:1: material library 'gone.mtl' was not found"},
        {"", "mtllib m.mtl\nusemtl chrome\n", "a.obj:2: material 'chrome' is not defined"},
    }));
    const Model model(statements, uses);
    REQUIRE(mkfifo((model.folder / "model/pipe.png").c_str(), 0600) == 0);
    CHECK_CONTAINS(warnings_of(model.path), message);
    CHECK(count_drawn(load(model.path)).triangles == 1);
    CHECK_CONTAINS(input_error_of([&] { load_strictly(model.path); }), message);
}

TEST_CASE("a model goes under a given node, and opens only what its guard allows", "[mtl]") {
    const Model model("map_Kd ../secret.png");
    model.add_image("../secret.png");
    Scene scene;
    ModelRequest request{.path = model.path, .parent = scene.add_node("holder")};
    request.may_open = [&](const std::filesystem::path& path) {
        return weakly_canonical(path).string().starts_with(
            canonical(model.folder / "model").string());
    };
    read_model(request, scene);
    CHECK(count_drawn(scene, request.parent).triangles == 1);
    CHECK(scene.materials().back().name == "paint");
    CHECK(scene.textures().empty());

    request.path = model.folder.write("outside.obj", "v 0 0 0\n");
    CHECK_CONTAINS(input_error_of([&] { read_model(request, scene); }), "outside the folders");
}

TEST_CASE("a material's name may stand on a continued line", "[mtl]") {
    const ScratchFolder folder;
    folder.write("m.mtl", "newmtl \\\n red\nKd 1 0 0\n");
    const Scene scene = load_strictly(folder.write(
        "m.obj", "mtllib \\\nm.mtl\nusemtl \\\nred\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    CHECK(scene.materials().back().base_color == Color{1, 0, 0});
}
