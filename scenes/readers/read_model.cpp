#include "scenes/readers/read_model.hpp"

#include <array>

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <rastrum/scene_queries.hpp>

#include "common/image/suffix.hpp"
#include "scenes/readers/formats.hpp"

namespace rastrum {
namespace {

struct Format {
    std::string_view suffix;
    void (*read)(Import&);
    Vec3 up{0, 1, 0};
};

constexpr std::array kFormats{
    Format{".gltf", read_gltf},
    Format{".glb", read_gltf},
};

const Format& format_of(const std::filesystem::path& path) {
    std::vector<std::string_view> suffixes;
    for (const Format& format : kFormats) {
        if (format.suffix == suffix_of(path)) return format;
        suffixes.push_back(format.suffix);
    }
    throw FileError(path, fmt::format("unknown format; a model's name ends in one of {}",
                                      fmt::join(suffixes, " ")));
}

void read_naming_the_file(const Format& format, Import& import) {
    const int threads = import.options().threads;
    tbb::task_arena arena(threads > 0 ? std::min(threads, tbb::this_task_arena::max_concurrency())
                                      : tbb::task_arena::automatic);
    try {
        arena.execute([&] { format.read(import); });
    } catch (const FileError&) {
        throw;
    } catch (const InputError& error) {
        throw FileError(import.path(), error.what());
    }
}

}  // namespace

ModelInfo read_model(const ModelRequest& request, Scene& scene) {
    Import import(request, scene);
    const Format& format = format_of(request.path);
    if (import.file().size() == 0) throw FileError(request.path, "the file is empty");
    read_naming_the_file(format, import);
    if (!import.has_drawables()) throw FileError(request.path, "the file has nothing to draw");
    scene.add_child(request.parent, import.top());
    return {format.up};
}

}  // namespace rastrum
