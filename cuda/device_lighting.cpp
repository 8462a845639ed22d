#include "cuda/device_lighting.hpp"

#include <vector>

namespace rastrum::RASTRUM_GPU {

void DeviceLighting::update(Device& device, std::span<const DrawCall> calls) {
    std::vector<LightRecord> lights;
    for (const DrawCall& call : calls)
        lights.insert(lights.end(), call.frame.lights.begin(), call.frame.lights.end());
    lights_.assign(device, lights);

    const FrameView& frame = calls.front().frame;
    update_shadows(device, frame);
    for (int kind = 0; kind < kImageKinds; ++kind) {
        const Buffer<Quad<float>>& texels = frame.images[kind];
        if (texels.empty() || texels.data() == uploaded_[kind].data()) continue;
        uploaded_[kind] = {};
        images_[kind].assign(device, texels);
        uploaded_[kind] = texels;
    }
}

/// The bands and batches of a frame share its maps.
void DeviceLighting::update_shadows(Device& device, const FrameView& frame) {
    if (frame.shadows.data() == uploaded_shadows_.data()) return;
    uploaded_shadows_ = {};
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
    shadows_.assign(device, shadows);
    uploaded_shadows_ = frame.shadows;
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
