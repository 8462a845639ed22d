#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>

#include "scenes/readers/gltf/accessor.hpp"
#include "scenes/readers/gltf/rig.hpp"

namespace rastrum::gltf {
namespace {

enum class Property : std::uint8_t { translation, rotation, scale, weights };
enum class Interpolation : std::uint8_t { step, linear, cubic };

using Values = std::vector<double>;

/// One property of one node through time.
struct Track {
    int node = 0;
    Property property{};
    Interpolation interpolation{};
    std::vector<float> times;
    /// `width` numbers a key; a cubic key has its in-tangent, its value and its out-tangent.
    std::vector<float> values;
    std::size_t width = 0;

    /// `part` is -1 for the in-tangent and 1 for the out-tangent.
    Values key(std::size_t index, int part = 0) const {
        const std::size_t row =
            interpolation == Interpolation::cubic ? index * 3 + 1 + part : index;
        return {&values[row * width], &values[row * width] + width};
    }
};

Values slerp(const Values& from, const Values& to, double t) {
    const Eigen::Quaterniond start(from.data()), end(to.data());
    const Eigen::Quaterniond turn = start.normalized().slerp(t, end.normalized());
    return {turn.x(), turn.y(), turn.z(), turn.w()};
}

/// The cubic Hermite basis. The file's tangents are per second.
Values hermite(const Track& track, std::size_t index, double t, double span) {
    const Values leaving = track.key(index, 1), arriving = track.key(index + 1, -1);
    const Values end = track.key(index + 1);
    Values result = track.key(index);
    const double rest = 1 - t;
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] = (1 + 2 * t) * rest * rest * result[i] + t * rest * rest * span * leaving[i] +
                    (3 - 2 * t) * t * t * end[i] - t * t * rest * span * arriving[i];
    }
    return result;
}

/// Before the first key and after the last, a track holds still.
Values sample(const Track& track, double seconds) {
    // Keys are floats: 0.1 must reach the key that was written as 0.1.
    const auto time =
        static_cast<float>(std::clamp<double>(seconds, track.times.front(), track.times.back()));
    const std::size_t index = std::ranges::upper_bound(track.times, time) - track.times.begin() - 1;
    if (index + 1 == track.times.size() || track.interpolation == Interpolation::step) {
        return track.key(index);
    }
    const double span = double{track.times[index + 1]} - track.times[index];
    const double t = (double{time} - track.times[index]) / span;
    if (track.interpolation == Interpolation::cubic) return hermite(track, index, t, span);
    Values result = track.key(index);
    const Values end = track.key(index + 1);
    if (track.property == Property::rotation) return slerp(result, end, t);
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = std::lerp(result[i], end[i], t);
    return result;
}

void assign(NodePose& pose, Property property, Values v) {
    if (property != Property::weights) pose.matrix.reset();
    switch (property) {
        case Property::translation:
            pose.translation = {v[0], v[1], v[2]};
            break;
        case Property::rotation:
            pose.rotation = {v[0], v[1], v[2], v[3]};
            break;
        case Property::scale:
            pose.scale = {v[0], v[1], v[2]};
            break;
        case Property::weights:
            pose.weights = std::move(v);
            break;
    }
}

Interpolation interpolation_of(const std::string& name) {
    if (name == "STEP") return Interpolation::step;
    if (name == "LINEAR") return Interpolation::linear;
    if (name == "CUBICSPLINE") return Interpolation::cubic;
    throw InputError(fmt::format("unknown interpolation '{}'", name));
}

Property property_of(const std::string& path) {
    if (path == "translation") return Property::translation;
    if (path == "rotation") return Property::rotation;
    if (path == "scale") return Property::scale;
    if (path == "weights") return Property::weights;
    throw InputError(fmt::format("unknown target path '{}'", path));
}

Track read_track(const Document& document, const tinygltf::AnimationChannel& channel,
                 const tinygltf::AnimationSampler& sampler) {
    Track track{channel.target_node, property_of(channel.target_path),
                interpolation_of(sampler.interpolation),
                open_accessor(document, sampler.input).numbers(1)};
    if (track.times.empty() || !std::ranges::is_sorted(track.times)) {
        throw InputError(fmt::format("accessors[{}] must hold rising times", sampler.input));
    }
    const bool weights = track.property == Property::weights;
    const int components = weights ? 1 : track.property == Property::rotation ? 4 : 3;
    track.values = open_accessor(document, sampler.output).numbers(components);
    const std::size_t rows =
        track.times.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
    track.width = weights ? track.values.size() / rows : components;
    if (track.width == 0 || track.values.size() != rows * track.width) {
        throw InputError(fmt::format("{} numbers do not fit {} key times", track.values.size(),
                                     track.times.size()));
    }
    return track;
}

Animation read_animation(const Document& document, const tinygltf::Animation& source,
                         const std::shared_ptr<Rig>& rig) {
    const auto tracks = std::make_shared<std::vector<Track>>();
    Animation animation{source.name};
    for (std::size_t index = 0; index < source.channels.size(); ++index) {
        const tinygltf::AnimationChannel& channel = source.channels[index];
        if (channel.target_node == -1) continue;  // Its target is left to an extension.
        within("channels", index, [&] {
            at(rig->nodes, channel.target_node, "nodes").animated = true;
            tracks->push_back(
                read_track(document, channel, at(source.samplers, channel.sampler, "samplers")));
        });
        animation.duration_seconds =
            std::max<double>(animation.duration_seconds, tracks->back().times.back());
    }
    animation.pose = [rig, tracks](Scene& scene, double seconds) {
        std::vector<NodePose> pose = rig->rest_pose();
        for (const Track& track : *tracks) {
            assign(pose[track.node], track.property, sample(track, seconds));
        }
        rig->apply(pose, scene);
    };
    return animation;
}

}  // namespace

void add_animations(const Document& document, const std::shared_ptr<Rig>& rig, Scene& scene) {
    for (std::size_t index = 0; index < document.model.animations.size(); ++index) {
        scene.add_animation(within("animations", index, [&] {
            return read_animation(document, document.model.animations[index], rig);
        }));
    }
}

}  // namespace rastrum::gltf
