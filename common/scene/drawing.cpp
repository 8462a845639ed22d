#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include <rastrum/drawing.hpp>
#include <rastrum/render_options.hpp>

#include "common/math/narrow.hpp"
#include "common/scene/primitives.hpp"
#include "common/scene/recording.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

Topology topology_of(Primitive kind) {
    if (kind == Primitive::points) return Topology::points;
    return kind < Primitive::triangles ? Topology::lines : Topology::triangles;
}

/// Turns the vertices between a begin and its end into a list of primitives. There may be none.
std::vector<std::uint32_t> indices_of(Primitive kind, std::size_t vertex_count) {
    std::vector<std::uint32_t> run(vertex_count), list;
    std::ranges::iota(run, 0U);
    if (kind == Primitive::line_loop && vertex_count > 1) run.push_back(0);
    if (kind == Primitive::line_loop || kind == Primitive::line_strip) {
        append_line_strip(run, list);
    } else if (kind == Primitive::triangle_strip) {
        append_triangle_strip(run, list);
    } else if (kind == Primitive::triangle_fan) {
        append_triangle_fan(run, list);
    } else if (const auto corners = static_cast<std::size_t>(topology_of(kind));
               vertex_count % corners != 0) {
        throw InputError(fmt::format("{} vertices do not make whole {}", vertex_count,
                                     corners == 2 ? "lines" : "triangles"));
    } else {
        list = std::move(run);
    }
    return list;
}

float checked_stroke(float pixels, SourceLine at) {
    blaming(at, [&] { require_stroke_size(pixels); });
    return pixels;
}

/// The default image's longer side, with the shape of the window.
Size size_to_fit(double width, double height) {
    const double scale = kDefaultSize.width / std::max(width, height);
    const auto pixels = [&](double side) {
        return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    return {pixels(width), pixels(height)};
}

}  // namespace

Drawing::Drawing(Scene& scene) : scene_(scene), recording_(std::make_unique<Recording>(scene)) {}
Drawing::~Drawing() = default;

void Drawing::window(WorldWindow shown, SourceLine at) {
    const double width = shown.right - shown.left, height = shown.top - shown.bottom;
    if (is_2d_) throw SourceError(at, "the scene already has a window");
    if (width * height == 0 || !std::isfinite(width * height)) {
        throw SourceError(at, "the window needs a finite width and height that are not zero");
    }
    // A camera cannot mirror, but the plane seen from behind is its own mirror image.
    const Vec3 sign{std::copysign(1.0, width), std::copysign(1.0, height),
                    std::copysign(1.0, width * height)};
    const Vec3 eye{shown.left + width / 2, shown.bottom + height / 2, sign.z * std::abs(height)};
    const NodeId node = scene_.add_node("window", translation(eye) * scaling(sign));
    scene_.add_child(Scene::root(), node);
    scene_.add_camera(
        {"window", node, Orthographic{.height = std::abs(height), .min_width = std::abs(width)}});
    if (!scene_.presentation.size)
        scene_.presentation.size = size_to_fit(std::abs(width), std::abs(height));
    is_2d_ = true;
}

void Drawing::use(MaterialId material) {
    scene_.material(material);
    style_.material = material;
}

void Drawing::color(Color color, SourceLine at) {
    if (!std::isfinite(color.r + color.g + color.b + color.a))
        throw SourceError(at, "the colour is not finite");
    style_.color = {color.r, color.g, color.b, color.a};
}

void Drawing::line_width(float width, SourceLine at) {
    style_.line_width = checked_stroke(width, at);
}
void Drawing::point_size(float size, SourceLine at) {
    style_.point_size = checked_stroke(size, at);
}

void Drawing::require_closed(SourceLine at) const {
    if (!open_) return;
    throw SourceError(
        open_->begun_at,
        at.line == 0 || at.file != open_->begun_at.file
            ? "unbalanced begin: it has no matching end"
            : fmt::format("unbalanced begin: it has no matching end before line {}", at.line));
}

void Drawing::begin(Primitive kind, SourceLine at) {
    require_closed(at);
    scene_.has_unfinished_drawing_ = true;
    open_ = {kind, at, model_view.top(), stack_2d.top(), {.topology = topology_of(kind)}};
}

void Drawing::vertex(Vec3 position, SourceLine at) {
    if (!open_) throw SourceError(at, "a vertex must come between begin and end");
    open_->mesh.positions.push_back(to_float3(position));
    open_->mesh.normals.push_back(to_float3(style_.normal));
    open_->mesh.colors.push_back(style_.color);
}

void Drawing::end(SourceLine at) {
    if (!open_) throw SourceError(at, "unbalanced end: it has no matching begin");
    if (open_->model_view != model_view.top() || open_->matrix_2d != stack_2d.top()) {
        throw SourceError(at, "the current matrix changed between begin and end");
    }
    open_->mesh.indices =
        blaming(at, [&] { return indices_of(open_->kind, open_->mesh.positions.size()); });
    Mesh mesh = std::move(open_->mesh);
    open_.reset();
    if (mesh.indices.empty()) return;

    Finish finish = finish_for(mesh.topology);
    finish.translucent = std::ranges::any_of(mesh.colors, [](const Float4& c) { return c[3] < 1; });
    blaming(at, [&] { recording_->draw(placement(at), mesh, finish); });
}

Matrix4 Drawing::placement(SourceLine at) {
    require_closed(at);
    if (projection.top() != frame_projection_ && frame_projection_ != Matrix4{}) {
        throw SourceError(at, "the projection changed after the first draw; a frame has only one");
    }
    frame_projection_ = projection.top();
    scene_.has_unfinished_drawing_ = true;
    return model_view.top() * to_matrix4(stack_2d.top());
}

Finish Drawing::finish_for(Topology topology) const {
    Finish finish{style_.material};
    if (topology == Topology::lines) finish.line_width = style_.line_width;
    if (topology == Topology::points) finish.point_size = style_.point_size;
    return finish;
}

void Drawing::draw(MeshId mesh, SourceLine at) {
    blaming(at, [&] {
        Finish finish = finish_for(scene_.mesh(mesh).topology);
        finish.tint = style_.color;
        finish.translucent = style_.color[3] < 1;
        recording_->draw(placement(at), mesh, finish);
    });
}

void Drawing::draw(NodeId node, SourceLine at) {
    blaming(at, [&] { recording_->draw(placement(at), node); });
}

void Drawing::place_camera() {
    const Matrix4& matrix = frame_projection_ != Matrix4{} ? frame_projection_ : projection.top();
    if (matrix == Matrix4{}) return;
    if (is_2d_) throw InputError("a 2D scene takes its view from the window, not a projection");
    if (camera_) {
        scene_.set_lens(*camera_, ProjectionMatrix{matrix});
        return;
    }
    camera_ = scene_.cameras().size();
    scene_.add_camera({"projection", Scene::root(), ProjectionMatrix{matrix}});
}

void Drawing::flatten_materials() {
    for (std::uint32_t i = 0; i < scene_.materials().size(); ++i) {
        Material material = scene_.materials()[i];
        if (material.reflectance == Reflectance::unlit && material.sides == Sides::both) continue;
        material.reflectance = Reflectance::unlit;
        material.sides = Sides::both;
        scene_.set_material(MaterialId{i}, std::move(material));
    }
}

void Drawing::finish(SourceLine at) {
    require_closed({});
    model_view.require_balanced();
    projection.require_balanced();
    stack_2d.require_balanced();
    recording_->end_frame();
    blaming(at, [&] { place_camera(); });
    if (is_2d_) flatten_materials();
    scene_.has_unfinished_drawing_ = false;
}

void Drawing::mark() {
    marked_ = {style_, model_view.top(), projection.top(), frame_projection_, stack_2d.top()};
    recording_->mark();
}

void Drawing::rewind() {
    const auto restore = [](auto& stack, const auto& matrix) {
        stack.pop_to(0);
        if (stack.top() != matrix) stack.load(matrix);
    };
    restore(model_view, marked_.model_view);
    restore(projection, marked_.projection);
    restore(stack_2d, marked_.matrix_2d);
    style_ = marked_.style;
    frame_projection_ = marked_.frame_projection;
    open_.reset();
    recording_->rewind();
    scene_.has_unfinished_drawing_ = true;
}

}  // namespace rastrum
