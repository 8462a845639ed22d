#include "cuda/device_lighting.hpp"

#include <vector>

namespace rastrum::RASTRUM_GPU {

void DeviceLighting::update(Device& device, std::span<const DrawCall> calls) {
    std::vector<LightRecord> lights;
    for (const DrawCall& call : calls) lights.append_range(call.frame.lights);
    lights_.assign(device, lights);

    const FrameView& frame = calls.front().frame;
    shadows_.assign(device, frame.shadows);
    for (int kind = 0; kind < kImageKinds; ++kind) {
        const Buffer<Quad<float>>& texels = frame.images[kind];
        if (texels.empty() || texels.data() == uploaded_[kind].data()) continue;
        uploaded_[kind] = {};
        images_[kind].assign(device, texels);
        uploaded_[kind] = texels;
    }
}

void DeviceLighting::redirect(Lighting& lighting, std::size_t view) const {
    lighting.lights = lights_.data() + view * lighting.light_count;
    lighting.shadows = shadows_.data();
    for (int kind = 0; kind < kImageKinds; ++kind) {
        FloatImage& image = lighting.images[kind];
        if (image.texels != nullptr) image.texels = images_[kind].data();
    }
}

}  // namespace rastrum::RASTRUM_GPU
