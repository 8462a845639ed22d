#pragma once

#include <string>

#include <rastrum/rastrum.hpp>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {

/// Runs scripts as `project/scenes/scene.lua` of a new folder, with `work` as the working
/// directory. Their first line starts with `r = rastrum` and `deg = r.degrees`.
class Scripts : public ScratchFolder {
public:
    Scripts() {
        std::filesystem::create_directory(*this / "work");
        std::filesystem::current_path(*this / "work");
        options.script.on_print = [this](const std::string& text) { printed += text; };
        options.on_warning = [this](const std::string& text) { warnings += text; };
    }
    ~Scripts() { std::filesystem::current_path(previous_directory_); }

    Scene run(const std::string& source) const {
        return load(write("project/scenes/scene.lua", "r = rastrum deg = r.degrees " + source),
                    options);
    }

    /// What a script prints. It need not draw.
    std::string output_of(const std::string& source) {
        printed.clear();
        run(source + "\nr.draw(r.box())");
        return printed;
    }

    /// The message, with the script's folder taken off its front.
    std::string error_of(const std::string& source) const {
        const std::string message = input_error_of([&] { run(source); });
        const std::string folder = (*this / "project/scenes/").string();
        return message.starts_with(folder) ? message.substr(folder.size()) : "(no file) " + message;
    }

    LoadOptions options;
    std::string printed, warnings;

private:
    std::filesystem::path previous_directory_ = std::filesystem::current_path();
};

/// Through the scene's own camera, on every backend.
inline Frame picture_of(const Scene& scene, Size size, int samples = 1,
                        Shading shading = Shading::automatic) {
    return render_everywhere(scene, default_camera(scene, size),
                             {.size = size,
                              .samples = samples,
                              .shading = shading,
                              .surfaces = SurfaceOutput::every_sample});
}

inline std::ptrdiff_t covered_samples(const Frame& frame) {
    return std::ssize(frame.surfaces.instance) -
           std::count(frame.surfaces.instance.begin(), frame.surfaces.instance.end(), 0U);
}

}  // namespace rastrum::testing
