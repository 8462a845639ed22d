#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <rastrum/image.hpp>

namespace rastrum {

/// The two eras of the `gr` format multiply a node's transforms in opposite orders.
enum class GrDialect : std::uint8_t {
    automatic,  ///< Told from the calls that the script makes.
    old_order,  ///< The last call acts on the geometry first.
    new_order,  ///< The first call does.
};

/// What the command line and Python call them, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> kGrDialectNames{"auto", "old", "new"};

struct ScriptOptions {
    /// Limits on running the file, and on posing each frame. The memory includes the scene.
    double seconds = kDefaultScriptSeconds;
    std::size_t megabytes = kDefaultScriptMegabytes;
    GrDialect gr_dialect = GrDialect::automatic;
    /// Given what the script prints, after each run. The scene's animation keeps a copy.
    std::function<void(const std::string& text)> on_print;
};

struct LoadOptions {
    /// Told, in one line each, of faults that the model can be drawn without, such as a missing
    /// texture. It is called on the thread that loads.
    std::function<void(const std::string& message)> on_warning;
    /// Any warning throws InputError instead.
    bool strict = false;

    /// Which of a glTF file's scenes and material variants: a name, or an index from 0.
    std::optional<std::string> scene, variant;

    /// The size at which the scene will be drawn, where that is known. Scripts may read it.
    std::optional<Size> size;

    int threads = 0;  ///< 0 is all cores.

    ScriptOptions script;  ///< For Lua scenes.

    /// A texture is read from its file when a frame needs it, so the file may be deleted but not
    /// rewritten while the scene lives. With this it may be, at the cost of a copy of its bytes.
    bool copies_textures = false;
};

}  // namespace rastrum
