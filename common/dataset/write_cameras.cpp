#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <rastrum/camera_files.hpp>
#include <rastrum/error.hpp>
#include <rastrum/intrinsics.hpp>
#include <rastrum/naming_errors.hpp>
#include <rastrum/save.hpp>

#include "common/dataset/json_text.hpp"

namespace rastrum {
namespace {

using Json = nlohmann::ordered_json;

Json rows_of(const Matrix4& matrix, int side) {
    Json rows;
    for (int row = 0; row < side; ++row) {
        // Adding 0 takes the sign off -0.
        for (int column = 0; column < side; ++column) rows[row][column] = matrix(row, column) + 0.0;
    }
    return rows;
}

Json fields_of(const Perspective& lens, Size size, CameraFormat format) {
    const auto [fx, fy, cx, cy] = intrinsics_of(lens, size);
    if (format == CameraFormat::opencv) return {{"K", {{fx, 0, cx}, {0, fy, cy}, {0, 0, 1}}}};
    return {{"camera_angle_x", 2 * std::atan(size.width / (2 * fx))},
            {"camera_angle_y", lens.fov_y.in_radians()},
            {"fl_x", fx},
            {"fl_y", fy},
            {"cx", cx + 0.5},
            {"cy", cy + 0.5}};
}

Json fields_of(const Orthographic& lens, Size size, CameraFormat /*format*/) {
    return {{"ortho_height", lens.height_at(size.aspect())}};
}

Json lens_fields(const CameraPose& pose, CameraFormat format) {
    const auto describe = [&](const auto& lens) {
        const bool is_nerf = format == CameraFormat::nerf;
        Json fields{{is_nerf ? "w" : "width", pose.size.width},
                    {is_nerf ? "h" : "height", pose.size.height}};
        fields.update(fields_of(lens, pose.size, format));
        const auto [near, far] = lens.range;
        if (near) fields["clip_near"] = *near;
        if (far && std::isfinite(*far)) fields["clip_far"] = *far;
        return fields;
    };
    if (const auto* lens = std::get_if<Perspective>(&pose.camera.lens)) return describe(*lens);
    if (const auto* lens = std::get_if<Orthographic>(&pose.camera.lens)) return describe(*lens);
    throw InputError("the camera has its own projection matrix, which a camera file cannot hold");
}

Json pose_fields(const CameraPose& pose, CameraFormat format) {
    Json fields = Json::object();
    if (!pose.file_path.empty()) fields["file_path"] = pose.file_path;
    if (!pose.depth_file_path.empty()) fields["depth_file_path"] = pose.depth_file_path;
    if (format == CameraFormat::nerf) {
        fields["transform_matrix"] = rows_of(inverse(pose.camera.view_from_world), 4);
    } else {
        const Matrix4 extrinsics = extrinsics_of(pose.camera);
        fields["R"] = rows_of(extrinsics, 3);
        fields["t"] = {extrinsics(0, 3), extrinsics(1, 3), extrinsics(2, 3)};
    }
    return fields;
}

/// A lens that every frame shares stands once at the top, where NeRF's own loader looks for it.
std::string encode(std::span<const CameraPose> poses, CameraFormat format) {
    if (poses.empty()) throw InputError("there are no poses");
    const Json first_lens = lens_fields(poses.front(), format);
    const bool is_shared = std::ranges::all_of(
        poses, [&](const CameraPose& pose) { return lens_fields(pose, format) == first_lens; });
    std::string text = "{\n";
    for (const auto& field : first_lens.items()) {
        if (is_shared)
            text += fmt::format("  \"{}\": {},\n", field.key(), json_text(field.value()));
    }
    text += "  \"frames\": [\n";
    for (const CameraPose& pose : poses) {
        Json fields = pose_fields(pose, format);
        if (!is_shared) fields.update(lens_fields(pose, format));
        text += fmt::format("    {}{}\n", json_text(fields), &pose == &poses.back() ? "" : ",");
    }
    return text + "  ]\n}\n";
}

}  // namespace

void save_cameras(std::span<const CameraPose> poses, const std::filesystem::path& path,
                  CameraFormat format) {
    save_bytes(naming_errors(path.string(), [&] { return encode(poses, format); }), path);
}

}  // namespace rastrum
