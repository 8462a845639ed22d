#include <cstdio>
#include <fstream>
#include <set>

#include <nlohmann/json.hpp>

#include <rastrum/rastrum.hpp>

#include "tests/corpus/counts.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"

using namespace rastrum;
using namespace rastrum::testing;
namespace fs = std::filesystem;

namespace {

/// Without the corpus, the program exits with the status that CTest reports as a skip.
std::set<fs::path> files_under(const std::string& folder) {
    const fs::path root = fs::path(RASTRUM_CORPUS) / folder;
    if (std::string_view(RASTRUM_CORPUS).empty()) {
        std::puts("skipped: RASTRUM_CORPUS does not name the folder of test models");
        std::exit(77);
    }
    return {fs::recursive_directory_iterator(root), {}};
}

bool is_model(const fs::path& path) {
    const std::set<std::string> suffixes{".gltf", ".glb", ".obj", ".stl", ".STL", ".ply",
                                         ".off",  ".fbx", ".dae", ".DAE", ".3mf"};
    return suffixes.contains(path.extension());
}

Image picture_of(const fs::path& path) {
    constexpr Size kSize{160, 120};
    const Scene scene = load(path);
    return Renderer().render(scene, default_camera(scene, kSize), {.size = kSize}).color;
}

}  // namespace

TEST_CASE("each awkward file gives the picture of its clean twin", "[corpus]") {
    int pairs = 0;
    for (const fs::path& path : files_under("../cases")) {
        if (!is_model(path) || path.stem().extension() == ".clean") continue;
        const std::string suffix = path.extension() == ".STL" ? ".stl" : path.extension();
        CAPTURE(path);
        const Image picture = picture_of(path);
        CHECK(compare(picture, picture_of(fs::path(path).replace_extension(".clean" + suffix)))
                  .differing_pixels == 0);
        CHECK(std::ranges::count(picture.pixels, kDefaultBackground) < 160 * 120 - 1000);
        ++pairs;
    }
    CHECK(pairs >= 16);
}

TEST_CASE("every public model opens, and OBJ, STL and PLY have their own counts", "[corpus]") {
    for (const char* folder : {"gltf", "mesh"}) {
        for (const fs::path& path : files_under(folder)) {
            if (!is_model(path)) continue;
            CAPTURE(path);
            if (path.filename() == "lights.dae") {
                CHECK_CONTAINS(load_error_of(path), "nothing to draw");
                continue;
            }
            const DrawnCounts counts = count_drawn(load(path));
            CHECK(counts.instances > 0);
            if (path.extension() == ".obj" && path.stem() != "box_UTF16BE")
                CHECK(counts.triangles == count_obj_triangles(path));
            if (path.extension() == ".stl" || path.extension() == ".STL")
                CHECK(counts.triangles == count_stl_triangles(path));
            if (path.extension() == ".ply") {
                const PlyCounts own = count_ply(path);
                CHECK(counts.triangles == own.triangles);
                CHECK(counts.points == (own.triangles == 0 ? own.vertices : 0));
            }
        }
    }
}

TEST_CASE("generated glTF models open unless their manifest says otherwise", "[corpus]") {
    for (const fs::path& path : files_under("gltf-generated")) {
        if (path.filename() != "Manifest.json") continue;
        const auto manifest = nlohmann::json::parse(std::ifstream(path));
        for (const auto& model : manifest.at("models")) {
            const std::string name = model.at("fileName");
            CAPTURE(name);
            CHECK((load_error_of(path.parent_path() / name) == "no error") ==
                  model.value("loadable", true));
        }
    }
}

TEST_CASE("compressed glTF copies match their plain twins", "[corpus]") {
    int twins = 0;
    for (const fs::path& path : files_under("gltf")) {
        const fs::path plain = path.parent_path().parent_path() / "glTF" / path.filename();
        if (path.extension() != ".gltf" || path == plain || !exists(plain)) continue;
        CAPTURE(path);
        CHECK(surface_area(load(path)) == Approx(surface_area(load(plain))).epsilon(0.01));
        CHECK(compare(picture_of(path), picture_of(plain)).mean_delta_e < 1);
        ++twins;
    }
    CHECK(twins >= 5);

    const fs::path sponza = fs::path(RASTRUM_CORPUS) / "gltf/Sponza";
    CHECK(count_drawn(load(sponza / "glTF-Draco-WebP/sponza_cd.glb")).triangles == 262'267);
    CHECK(compare(picture_of(sponza / "glTF-Draco-WebP/sponza_cd.glb"),
                  picture_of(sponza / "glTF/Sponza.gltf"))
              .mean_delta_e < 2);
}
