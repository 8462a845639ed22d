#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>
#include <fmt/core.h>

#include <rastrum/camera_files.hpp>
#include <rastrum/eigen.hpp>
#include <rastrum/error.hpp>
#include <rastrum/intrinsics.hpp>
#include <rastrum/naming_errors.hpp>
#include <rastrum/render_options.hpp>

#include "common/dataset/camera_fields.hpp"
#include "common/support/bytes.hpp"
#include "common/support/json.hpp"

namespace rastrum {
namespace {

using Json = nlohmann::json;

/// Lets through a rotation that was written with three decimals.
constexpr double kRotationTolerance = 3e-3;

void check_rotation(const Field& field, const Eigen::Matrix3d& turn) {
    const Eigen::Matrix3d error = turn.transpose() * turn - Eigen::Matrix3d::Identity();
    if (!(error.cwiseAbs().array() <= kRotationTolerance).all()) {
        field.refuse("this is not a rotation: its axes are scaled, or not at right angles");
    }
    if (turn.determinant() < 0) field.refuse("this is a mirror image, not a rotation");
}

Eigen::Matrix4d affine_of(const Field& field) {
    Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
    const int rows = field.numbers().size() == 12 ? 3 : 4;
    matrix.topRows(rows) = field.matrix(rows, 4);
    if (!matrix.row(3).isApprox(Eigen::RowVector4d::UnitW(), 1e-6)) {
        field.refuse("the last row must be 0, 0, 0, 1; is the matrix transposed?");
    }
    matrix.row(3) = Eigen::RowVector4d::UnitW();
    return matrix;
}

Matrix4 nerf_view(const Field& field) {
    Eigen::Matrix4d world_from_view = affine_of(field);
    // Blender leaves a camera's scale in its matrix, and ignores it when it renders.
    world_from_view.leftCols<3>().colwise().normalize();
    check_rotation(field, world_from_view.topLeftCorner<3, 3>());
    return inverse(to_matrix4(world_from_view));
}

Eigen::Matrix4d extrinsics_in(const FrameFields& fields) {
    Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
    if (const auto whole = fields.find({"extrinsics", "extrinsic", "world_to_camera", "w2c"})) {
        matrix = affine_of(*whole);
        check_rotation(*whole, matrix.topLeftCorner<3, 3>());
        return matrix;
    }
    if (const auto turn = fields.find({"R"})) {
        matrix.topLeftCorner<3, 3>() = turn->matrix(3, 3);
        check_rotation(*turn, matrix.topLeftCorner<3, 3>());
    } else if (const auto rodrigues = fields.find({"rvec"})) {
        const Eigen::Vector3d axis = rodrigues->matrix(3, 1);
        matrix.topLeftCorner<3, 3>() = Eigen::AngleAxisd(axis.norm(), axis.normalized()).matrix();
    } else {
        throw InputError(
            "no pose: expected transform_matrix, R and t, rvec and tvec, or extrinsics");
    }
    matrix.col(3).head<3>() = fields.require({"t", "T", "tvec"}).matrix(3, 1);
    return matrix;
}

int side_of(const Field& field) {
    const double side = field.number();
    if (side < 1 || side > kMaxImageSide || side != std::floor(side)) {
        field.refuse(fmt::format("expected a whole 1 to {} pixels, not {}", kMaxImageSide, side));
    }
    return static_cast<int>(side);
}

Size size_in(const FrameFields& fields, Size fallback) {
    if (!fields.find({"w", "width", "image_width", "h", "height", "image_height"})) return fallback;
    return {side_of(fields.require({"width", "w", "image_width"})),
            side_of(fields.require({"height", "h", "image_height"}))};
}

Intrinsics camera_matrix_of(const Field& field) {
    const Eigen::Matrix3d k = field.matrix(3, 3);
    if (!(k(0, 0) > 0 && k(1, 1) > 0) || k(0, 1) != 0 || k(1, 0) != 0 ||
        k.row(2) != Eigen::RowVector3d::UnitZ()) {
        field.refuse("expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    }
    return {k(0, 0), k(1, 1), k(0, 2), k(1, 2)};
}

std::optional<double> focal_length_of(const std::optional<Field>& field, int side) {
    if (!field) return std::nullopt;
    if (!field->name.starts_with("camera_angle")) return field->positive_number();
    if (field->positive_number() >= std::numbers::pi) {
        field->refuse(fmt::format("expected radians below pi, not {}", field->number()));
    }
    return side / (2 * std::tan(field->number() / 2));
}

Intrinsics intrinsics_in(const FrameFields& fields, Size size, CameraFormat format) {
    if (const auto matrix = fields.find({"K", "camera_matrix", "intrinsics", "intrinsic"})) {
        return camera_matrix_of(*matrix);
    }
    const auto fx = focal_length_of(fields.find({"fl_x", "fx", "camera_angle_x"}), size.width);
    const auto fy = focal_length_of(fields.find({"fl_y", "fy", "camera_angle_y"}), size.height);
    if (!fx && !fy) throw InputError("no lens: expected camera_angle_x, fl_x, K or ortho_height");
    const auto center = [&](std::string_view name, int side) {
        const auto field = fields.find({name});
        if (!field) return (side - 1) / 2.0;
        // NeRF's files count from the first pixel's corner.
        return field->number() - (format == CameraFormat::nerf ? 0.5 : 0);
    };
    return {fx ? *fx : *fy, fy ? *fy : *fx, center("cx", size.width), center("cy", size.height)};
}

Lens lens_in(const FrameFields& fields, Size size, CameraFormat format) {
    if (const auto model = fields.find({"camera_model"})) {
        const std::string name = model->text();
        if (name.find("FISHEYE") != name.npos || name == "EQUIRECTANGULAR") {
            model->refuse(fmt::format("{} is not a pinhole camera", name));
        }
    }
    const auto height = fields.find({"ortho_height"});
    DepthRange range;
    if (const auto near = fields.find({"clip_near"})) {
        range.near = height ? near->number() : near->positive_number();
    }
    if (const auto far = fields.find({"clip_far"})) {
        range.far = far->number();
        if (*range.far <= range.near.value_or(0)) far->refuse("it must lie beyond clip_near");
    }
    if (height) return Orthographic{height->positive_number(), range};
    Perspective lens = lens_from_intrinsics(intrinsics_in(fields, size, format), size);
    lens.range = range;
    return lens;
}

CameraPose pose_in(const FrameFields& fields, Size fallback) {
    if (!fields.frame.is_object()) {
        throw InputError(fmt::format("expected an object, not {}", fields.frame.type_name()));
    }
    const auto nerf = fields.find({"transform_matrix"});
    CameraPose pose{.size = size_in(fields, fallback)};
    pose.camera = {
        nerf ? nerf_view(*nerf) : view_from_extrinsics(to_matrix4(extrinsics_in(fields))),
        lens_in(fields, pose.size, nerf ? CameraFormat::nerf : CameraFormat::opencv)};
    if (const auto name = fields.find({"file_path"})) pose.file_path = name->text();
    if (const auto name = fields.find({"depth_file_path"})) pose.depth_file_path = name->text();
    return pose;
}

/// The name of a field that asks for distortion, or nothing.
std::string_view distortion_in(const FrameFields& fields) {
    for (const std::string_view name : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
        if (const auto term = fields.find({name}); term && term->number() != 0) return name;
    }
    const auto terms =
        fields.find({"dist", "distortion", "dist_coeffs", "distortion_coefficients"});
    const auto is_set = [](double term) { return term != 0; };
    return terms && std::ranges::any_of(terms->numbers(), is_set) ? terms->name : "";
}

Json parse(const Bytes& file) {
    try {
        return parse_json(file.text());
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError(std::string(message.substr(message.find(' ') + 1)));  // Drops its code.
    }
}

const Json& frames_in(const Json& file) {
    const auto list = FrameFields{file, file}.find({"frames", "cameras"});
    const Json& frames = list ? *list->value : file;
    if (!frames.is_array() || frames.empty()) {
        throw InputError("frames: expected a list of one or more cameras");
    }
    return frames;
}

}  // namespace

std::vector<CameraPose> load_cameras(const std::filesystem::path& path,
                                     const LoadOptions& options) {
    const Bytes bytes = Bytes::map_file(path);
    const Json file = naming_errors(path.string(), [&] { return parse(bytes); });
    const Json& frames = *naming_errors(path.string(), [&] { return &frames_in(file); });
    std::vector<CameraPose> poses;
    std::string warning;
    for (const Json& frame : frames) {
        const std::string place = fmt::format("{}: frame {}", path.string(), poses.size());
        naming_errors(place, [&] {
            poses.push_back(pose_in({frame, file}, options.size.value_or(kDefaultSize)));
            const std::string_view term = distortion_in({frame, file});
            if (term.empty() || !warning.empty()) return;
            warning = fmt::format("{}: {}: lens distortion is not drawn", place, term);
        });
    }
    if (!warning.empty() && options.strict) throw InputError(warning);
    if (!warning.empty() && options.on_warning) options.on_warning(warning);
    return poses;
}

}  // namespace rastrum
