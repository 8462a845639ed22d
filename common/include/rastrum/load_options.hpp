#pragma once

#include <functional>
#include <optional>
#include <string>

#include <rastrum/image.hpp>

namespace rastrum {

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
};

}  // namespace rastrum
