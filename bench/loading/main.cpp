#include <cmath>

#include <CLI/CLI.hpp>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <stb_image_write.h>
#include <unistd.h>

#include <rastrum/rastrum.hpp>

#include "bench/loading/measure.hpp"
#include "bench/loading/models.hpp"

namespace rastrum::bench {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    double triangles = 2e6;
    int runs = 3;
    std::vector<std::string> formats, images;
    bool without_assimp = false;
};

/// Removes the file when it goes out of scope.
struct ScratchFile {
    fs::path path;

    explicit ScratchFile(const std::string& suffix)
        : path(fs::temp_directory_path() / fmt::format("rastrum-bench-{}{}", getpid(), suffix)) {}
    ScratchFile(const ScratchFile&) = delete;
    ~ScratchFile() {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
};

std::size_t load_with_assimp(const fs::path& path, unsigned steps) {
    // Left to the end of the process, so that freeing is not timed.
    static Assimp::Importer importer;
    const aiScene* const scene = importer.ReadFile(path.string(), steps);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    std::size_t faces = 0;
    for (unsigned mesh = 0; mesh < scene->mNumMeshes; ++mesh)
        faces += scene->mMeshes[mesh]->mNumFaces;
    return faces;
}

void time_loading(const ModelKind& kind, const Terrain& terrain, const Arguments& arguments) {
    const ScratchFile file(kind.suffix);
    kind.write(terrain, file.path);
    const auto timed = [&](const std::function<std::size_t()>& work) {
        const Measurement measurement = measure(arguments.runs, work);
        if (measurement.result != terrain.triangle_count())
            throw std::runtime_error("triangles were lost");
        return measurement;
    };
    const double megabytes = static_cast<double>(fs::file_size(file.path)) / 1e6;
    const Measurement ours = timed([&] { return count_drawn(load(file.path)).triangles; });
    fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} | {} |", kind.name, megabytes, ours.seconds * 1e3,
               megabytes / ours.seconds, ours.peak_bytes / terrain.triangle_count());
    // Assimp parsing alone, and then making what `load` makes: indexed triangles with normals.
    constexpr unsigned kSameResult =
        aiProcess_Triangulate | aiProcess_JoinIdenticalVertices | aiProcess_GenSmoothNormals;
    for (const unsigned steps : {0U, kSameResult}) {
        if (arguments.without_assimp) break;
        const Measurement theirs = timed([&] { return load_with_assimp(file.path, steps); });
        fmt::print(" {:.0f} ({:.1f}x) |", theirs.seconds * 1e3, theirs.seconds / ours.seconds);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

/// Smooth shading under a fine grain, on a flat background: like a render of a textured model.
Image shaded_ball() {
    constexpr Size kSize{1920, 1080};
    Image image{kSize, Buffer<Rgba8>(kSize.pixel_count())};
    for (int row = 0; row < kSize.height; ++row) {
        for (int column = 0; column < kSize.width; ++column) {
            const double x = (column - 960) / 500.0, y = (row - 540) / 500.0;
            const double light = std::sqrt(std::max(0.0, 1 - x * x - y * y));
            const double grain = 0.85 + 0.15 * std::sin(90 * x + 9 * std::sin(31 * y));
            const auto code = [&](double tint) {
                return static_cast<std::uint8_t>(tint * light * grain);
            };
            image.at(column, row) =
                light > 0 ? Rgba8{code(250), code(180), code(90)} : kDefaultBackground;
        }
    }
    return image;
}

void time_saving(const std::string& name, const Image& image, int runs) {
    const ScratchFile file(".png");
    const Measurement ours = measure(runs, [&] {
        save(image, file.path);
        return fs::file_size(file.path);
    });
    const Measurement theirs = measure(runs, [&] {
        stbi_write_png(file.path.c_str(), image.size.width, image.size.height, 4,
                       image.pixels.data(), 0);
        return fs::file_size(file.path);
    });
    fmt::print("| {} | {:.1f} | {} | {:.1f} ({:.1f}x) | {} |\n", name, ours.seconds * 1e3,
               ours.result / 1000, theirs.seconds * 1e3, theirs.seconds / ours.seconds,
               theirs.result / 1000);
}

void run(const Arguments& arguments) {
    const Terrain terrain{static_cast<int>(std::ceil(std::sqrt(arguments.triangles / 2)))};
    fmt::print(
        "Loading {} triangles\n\n| File | MB | ms | MB/s | Peak bytes a triangle "
        "|{}\n|---|---|---|---|---|{}\n",
        terrain.triangle_count(),
        arguments.without_assimp ? "" : " Assimp, parsing alone | Assimp, welded with normals |",
        arguments.without_assimp ? "" : "---|---|");
    for (const ModelKind& kind : model_kinds()) {
        if (arguments.formats.empty() || std::ranges::contains(arguments.formats, kind.name)) {
            time_loading(kind, terrain, arguments);
        }
    }
    fmt::print(
        "\nSaving PNG\n\n| Image | ms | kB | stb_image_write, ms | kB |\n|---|---|---|---|---|\n");
    time_saving("shaded ball, 1920x1080", shaded_ball(), arguments.runs);
    for (const std::string& image : arguments.images) {
        time_saving(fs::path(image).filename().string(), load_image(image), arguments.runs);
    }
}

}  // namespace
}  // namespace rastrum::bench

int main(int argc, char** argv) try {
    rastrum::bench::Arguments arguments;
    CLI::App app("Times loading beside Assimp, and PNG saving beside stb_image_write's defaults.");
    app.add_option("--triangles", arguments.triangles, "In each generated file [2e6]")
        ->check(CLI::Range(2.0, 1e9));
    app.add_option("--runs", arguments.runs, "The fastest counts [3]");
    app.add_option("--formats", arguments.formats, "Such as obj,stl-binary [all]")->delimiter(',');
    app.add_option("--image", arguments.images, "Further images to save");
    app.add_flag("--without-assimp", arguments.without_assimp, "For sizes that it cannot hold");
    CLI11_PARSE(app, argc, argv);
    rastrum::bench::run(arguments);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "loading_bench: %s\n", error.what());
    return 1;
}
