#include "scenes/readers/read_model.hpp"

#include <array>

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <rastrum/scene_queries.hpp>
#include <rastrum/tuning.hpp>

#include "common/support/refusals.hpp"
#include "common/support/suffix.hpp"
#include "scenes/readers/formats.hpp"

namespace rastrum {
namespace {

struct Format {
    std::string_view suffix;
    void (*read)(Import&);
    Vec3 up{0, 1, 0};
};

constexpr Vec3 kZUp{0, 0, 1};

constexpr std::array kFormats{
    Format{".gltf", read_gltf},
    Format{".glb", read_gltf},
    Format{".obj", read_obj},
    Format{".stl", read_stl, kZUp},
    Format{".ply", read_ply},
    Format{".off", read_off},
    Format{".fbx", read_with_assimp},
    Format{".dae", read_with_assimp},
    Format{".3mf", read_with_assimp, kZUp},
};

const Format& format_of(const std::filesystem::path& path) {
    std::vector<std::string_view> suffixes;
    for (const Format& format : kFormats) {
        if (format.suffix == suffix_of(path)) return format;
        suffixes.push_back(format.suffix);
    }
    throw FileError(
        path,
        fmt::format("unknown format; a model's name ends in one of {}, and a script's in .lua",
                    fmt::join(suffixes, " ")));
}

void check_drawn(const DrawnCounts& drawn) {
    require_at_most(static_cast<double>(drawn.instances), kMaxInstances, "instances");
    require_at_most(static_cast<double>(drawn.triangles) + static_cast<double>(drawn.lines) +
                        static_cast<double>(drawn.points),
                    kMaxDrawnPrimitives, "drawn triangles, lines and points");
}

/// Returns the number of instances.
std::uint64_t read_naming_the_file(const Format& format, Import& import) {
    tbb::task_arena arena(thread_count(import.options().threads));
    try {
        arena.execute([&] { format.read(import); });
        const DrawnCounts drawn = count_drawn(import.scene(), import.top());
        check_drawn(drawn);
        return drawn.instances;
    } catch (const FileError&) {
        throw;
    } catch (const InputError& error) {
        throw FileError(import.path(), error.what());
    } catch (const std::bad_alloc&) {
        throw FileError(import.path(), "out of memory");
    }
}

}  // namespace

bool has_model_suffix(const std::filesystem::path& path) {
    return std::ranges::contains(kFormats, suffix_of(path), &Format::suffix);
}

ModelInfo read_model(const ModelRequest& request, Scene& scene) {
    Import import(request, scene);
    const Format& format = format_of(request.path);
    if (import.file().size() == 0) throw FileError(request.path, "the file is empty");
    import.info.up = format.up;
    const std::size_t earlier_animations = scene.animations().size();
    const std::uint64_t instances = read_naming_the_file(format, import);
    // An animation may open out a mesh that rests in a point.
    const bool may_grow = scene.animations().size() > earlier_animations && instances > 0;
    if (!import.draws_anything() && !may_grow) {
        const std::string hint = import.warnings().empty() ? "" : "; " + import.warnings().front();
        throw FileError(request.path, "the file has nothing to draw" + hint);
    }
    // Warnings wait until now, so that a file that fails gives one message.
    if (request.options.on_warning)
        std::ranges::for_each(import.warnings(), std::ref(request.options.on_warning));
    scene.add_child(request.parent, import.top());
    return import.info;
}

}  // namespace rastrum
