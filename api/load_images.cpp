#include <rastrum/load.hpp>
#include <rastrum/naming_errors.hpp>

#include "common/image/decoders.hpp"
#include "common/image/panorama.hpp"

namespace rastrum {

Texture load_texture(const std::filesystem::path& path) {
    return open_image(Bytes::map_file(path), path.string());
}

Image load_image(const std::filesystem::path& path) { return load_texture(path).decode(); }

LinearImage load_environment(const std::filesystem::path& path) {
    const Bytes file = Bytes::map_file(path);
    return naming_errors(path.string(), [&] { return decode_panorama(file); });
}

}  // namespace rastrum
