#include <optional>
#include <vector>

#include "tests/look/stage.hpp"

namespace rastrum::testing {
namespace {

const Material kMatte{.base_color = kWhite, .specular = kBlack};

TEST_CASE("a shadow's edge falls where geometry puts it, at any scale", "[look]") {
    const LightKind kind = GENERATE(LightKind::directional, LightKind::point, LightKind::spot);
    const double scale = GENERATE(1e-4, 1.0, 1e5);
    const Matrix4 grow = scaling({scale, scale, scale});
    Scene scene;
    put(scene, square(), kMatte, grow * scaling({1000, 1000, 1}));
    // An awning above the left of the view, with its edge at x = -1.25 and z = 1.
    put(scene, square(), kMatte, grow * translation({-4.25, 0, 1}) * scaling({3, 9, 1}));
    put(scene, Light{.kind = kind, .inner_cone = degrees(40)}, Vec3{-4, 0, 4} * scale);
    const double edge = kind == LightKind::directional ? -0.25 : -4 + 2.75 * 4 / 3;

    const LinearImage shadowed = light_in(scene, head_on(2 * scale), {}, 128);
    const LinearImage open = light_in(scene, head_on(2 * scale), {.shadows = false}, 128);
    int wrong = 0;
    for (std::size_t pixel = 0; pixel < open.pixels.size(); ++pixel) {
        const double beyond = static_cast<double>(pixel % 128) + 0.5 - (edge + 1) * 64;
        const float share = shadowed.pixels[pixel].r / open.pixels[pixel].r;
        // The filter and the step along the normal take up to three pixels.
        wrong += (beyond > 3 && share != 1) || (beyond < -3 && share > 1e-6F);
    }
    CHECK(wrong == 0);
}

TEST_CASE("masked texels leave holes in a shadow", "[look]") {
    const Image half{{2, 1}, Buffer<Rgba8>(2)};
    half.pixels[0].a = 0;
    Scene scene;
    const TextureMap map{scene.add_texture(make_texture(half)), {.magnify = Filter::nearest}};
    put(scene, square(), kMatte);
    put(scene, square(), {.base_color_map = map, .alpha_mode = AlphaMode::mask},
        translation({0, 3, 3}));
    put(scene, Light{}, {0, 1, 1});
    const LinearImage image = light_in(scene, head_on(), {});
    CHECK(image.at(8, 16).r == Approx(std::sqrt(0.5)));
    CHECK(image.at(24, 16).r < 1e-6);
}

struct Ball {
    Vec3 center;
    double radius;
    Color color;
};

std::optional<double> distance_to(const Ball& ball, Vec3 from, Vec3 direction) {
    const Vec3 offset = ball.center - from;
    const double along = dot(offset, direction),
                 inside = ball.radius * ball.radius - dot(offset, offset) + along * along;
    if (inside < 0 || along - std::sqrt(inside) < 1e-6) return std::nullopt;
    return along - std::sqrt(inside);
}

/// The formula of `gr` scenes, with hard shadows, for the red channel.
double cast_ray(const std::vector<Ball>& balls, const std::vector<Vec3>& lights, Vec3 eye,
                Vec3 ray) {
    const Ball* nearest = nullptr;
    double least = INFINITY;
    for (const Ball& ball : balls) {
        if (const auto distance = distance_to(ball, eye, ray); distance && *distance < least) {
            least = *distance;
            nearest = &ball;
        }
    }
    if (nearest == nullptr) return 0;
    const Vec3 point = eye + ray * least, normal = unit(point - nearest->center);
    double sum = 0.3 * nearest->color.r;
    for (const Vec3& light : lights) {
        const Vec3 toward = unit(light - point),
                   mirrored = normal * (2 * dot(normal, toward)) - toward;
        const auto blocks = [&](const Ball& ball) {
            return distance_to(ball, point, toward).has_value();
        };
        if (dot(normal, toward) <= 0 || std::ranges::any_of(balls, blocks)) continue;
        sum += 0.6 * (nearest->color.r * dot(normal, toward) +
                      0.5 * std::pow(std::max(-dot(mirrored, ray), 0.0), 25));
    }
    return std::min(sum, 1.0);
}

TEST_CASE("a gr scene looks as a ray caster draws it", "[look]") {
    const std::vector<Ball> balls{{{0, 0, -400}, 100, {0.7F}},
                                  {{200, 50, -100}, 150, {0.9F}},
                                  {{0, -1200, -500}, 1000, {0.5F}},
                                  {{-100, 25, -300}, 50, {1}},
                                  {{0, 100, -250}, 25, {0.6F}}};
    const std::vector<Vec3> lights{{-100, 450, 400}, {400, 300, 150}};
    Scene scene;
    scene.presentation.encoding = Encoding::linear;
    for (const Ball& ball : balls) {
        put(scene, shapes::sphere(1, 160),
            {.reflectance = Reflectance::phong,
             .base_color = ball.color,
             .specular = {0.5F},
             .shininess = 25},
            translation(ball.center) * scaling(Vec3{1, 1, 1} * ball.radius));
    }
    for (const Vec3& light : lights)
        put(scene, Light{.kind = LightKind::point, .color = {0.6F}}, light);
    put(scene, Light{.kind = LightKind::ambient, .color = {0.3F}}, {0, 0, 1});

    constexpr int kSide = 128;
    const Image image =
        render_everywhere(scene, {translation({0, 0, -800}), Perspective{degrees(50)}},
                          {.size = Size{kSide, kSide}, .background = Rgba8{0, 0, 0}, .samples = 1})
            .color;
    double error = 0;
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const Vec3 ray = unit({column + 0.5 - kSide / 2.0, kSide / 2.0 - row - 0.5,
                                   -kSide / 2.0 / std::tan(degrees(25).in_radians())});
            error +=
                std::abs(image.at(column, row).r - 255 * cast_ray(balls, lights, {0, 0, 800}, ray));
        }
    }
    CHECK(error / (kSide * kSide) < 1);
}

TEST_CASE("ambient occlusion darkens a corner, and leaves open ground alone", "[look]") {
    Scene scene;
    const Material chalk = physical(kWhite, {.specular_weight = 0});
    put(scene, square(), chalk, rotation(degrees(45), {0, 1, 0}) * scaling({9, 9, 9}));
    put(scene, square(), chalk, rotation(degrees(-45), {0, 1, 0}) * scaling({9, 9, 9}));
    const LinearImage image =
        light_in(scene, head_on(), {.environment = kWhite, .ambient_occlusion = true}, 128);
    CHECK(image.at(64, 64).r == Approx(0.5).margin(0.2));
    CHECK(image.at(100, 64).r == Approx(1).margin(1e-3));
}

TEST_CASE("the ground's shadow lies under the scene, also on a transparent background", "[look]") {
    const Vec3 up = GENERATE(Vec3{0, 1, 0}, Vec3{0, 0, 1});
    const Vec3 front = up.y > 0 ? Vec3{0, 0, 1} : Vec3{0, -1, 0};
    Scene scene;
    scene.presentation.up = up;
    put(scene, shapes::sphere(), {});
    const auto seen_from = [&](double height) {
        const Camera camera{look_at(front * 9 + up * height, up * -1, up), Orthographic{5}};
        return render_everywhere(
                   scene, camera,
                   {.size = Size{64, 64}, .background = kTransparent, .look = {.ground = true}})
            .color;
    };
    const Image above = seen_from(1);
    CHECK(above.at(32, 33).a > 128);
    CHECK(above.at(32, 33).r == 0);
    CHECK(above.at(32, 35).a < above.at(32, 33).a);
    CHECK(above.at(0, 63) == kTransparent);
    CHECK(seen_from(-3).at(32, 34) == kTransparent);
}

}  // namespace
}  // namespace rastrum::testing
