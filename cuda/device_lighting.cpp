#include "cuda/device_lighting.hpp"

#include <vector>

namespace rastrum::RASTRUM_GPU {

Lighting DeviceLighting::update(Device& device, const FrameView& frame) {
    Lighting lighting = frame.view.lighting;
    lighting.lights = lights_.assign(device, frame.lights);

    std::size_t total = 0;
    for (const Buffer<float>& depths : frame.shadow_depths) total += depths.size();
    float* next = shadow_depths_.reserve(device, total);
    std::vector<ShadowRecord> shadows(frame.shadows.begin(), frame.shadows.end());
    for (std::size_t index = 0; index < shadows.size(); ++index) {
        const Buffer<float>& depths = frame.shadow_depths[index];
        const std::size_t bytes = depths.size() * sizeof(float);
        device.upload(next, depths.data(), {bytes, 1, bytes});
        shadows[index].depths = next;
        next += depths.size();
    }
    lighting.shadows = shadows_.assign(device, shadows);

    for (int kind = 0; kind < kImageKinds; ++kind) {
        const Buffer<Quad<float>>& texels = frame.images[kind];
        if (texels.empty()) continue;
        if (texels.data() != uploaded_[kind].data()) {
            uploaded_[kind] = {};
            images_[kind].assign(device, texels);
            uploaded_[kind] = texels;
        }
        lighting.images[kind].texels = images_[kind].data();
    }
    return lighting;
}

}  // namespace rastrum::RASTRUM_GPU
