#include <numbers>

#include "tests/look/stage.hpp"

namespace rastrum::testing {
namespace {

using std::numbers::pi;

LinearImage panorama_of(const std::function<Color(Vec3)>& radiance) {
    LinearImage image{{64, 32}, Buffer<Color>(std::size_t{64} * 32)};
    for (int row = 0; row < 32; ++row) {
        for (int column = 0; column < 64; ++column) {
            const double around = 2 * pi * ((column + 0.5) / 64 - 0.5),
                         down = pi * (row + 0.5) / 32;
            image.at(column, row) = radiance({std::cos(around) * std::sin(down), std::cos(down),
                                              std::sin(around) * std::sin(down)});
        }
    }
    return image;
}

TEST_CASE("a white sphere vanishes in a uniform environment", "[look]") {
    const float metallic = GENERATE(0.0F, 0.5F, 1.0F), roughness = GENERATE(0.0F, 0.4F, 1.0F);
    const bool layered = GENERATE(false, true);
    Scene scene;
    put(scene, shapes::sphere(),
        physical(kWhite, {.metallic = metallic,
                          .roughness = roughness,
                          .clearcoat = layered ? 1.0F : 0,
                          .sheen = layered ? kWhite : kBlack,
                          .sheen_roughness = 0.5F}));
    const auto grey = static_cast<float>(linear_from_srgb(128 / 255.0));
    const Look look{.environment = Color{grey, grey, grey}, .tone_map = ToneMap::none};
    const Image image =
        render_everywhere(scene, head_on(2.2),
                          {.size = Size{32, 32}, .background = Rgba8{128, 128, 128}, .look = look})
            .color;
    CHECK(std::ranges::count(image.pixels, Rgba8{128, 128, 128}) == 32 * 32);
}

/// Appendix B of glTF 2.0, for one channel, times N.L.
double specified_brdf(Vec3 n, Vec3 v, Vec3 l, double base, double metallic, double roughness) {
    const Vec3 h = unit(v + l);
    const double a2 = std::pow(roughness, 4), n_l = dot(n, l), n_v = dot(n, v);
    const double d = a2 / (pi * std::pow(std::pow(dot(n, h), 2) * (a2 - 1) + 1, 2));
    const double visibility = 0.5 / (n_l * std::sqrt(a2 + (1 - a2) * n_v * n_v) +
                                     n_v * std::sqrt(a2 + (1 - a2) * n_l * n_l));
    const auto fresnel = [&](double f0) { return f0 + (1 - f0) * std::pow(1 - dot(v, h), 5); };
    return n_l * std::lerp(std::lerp(base / pi, d * visibility, fresnel(0.04)),
                           d * visibility * fresnel(base), metallic);
}

TEST_CASE("the BRDF is that of the specification", "[look]") {
    const float metallic = GENERATE(0.0F, 0.3F, 1.0F), roughness = GENERATE(0.2F, 0.5F, 1.0F);
    const Vec3 toward_light = GENERATE(Vec3{0.1, 0.2, 1}, Vec3{-3, 0.5, 1});
    Scene scene;
    put(scene, square(), physical({0.8F, 0.2F, 0}, {.metallic = metallic, .roughness = roughness}),
        scaling({9, 9, 9}));
    put(scene, Light{.color = {pi, pi, pi}}, toward_light);
    const LinearImage image = light_in(scene, {translation({0, 0, -1}), Perspective{degrees(150)}},
                                       {.environment = kBlack}, 15);
    double worst = 0;
    for (int pixel = 0; pixel < 15 * 15; ++pixel) {
        const int row = pixel / 15;
        const Vec3 eye = unit(Vec3{7.0 - pixel % 15, row - 7.0, 7.5 / std::tan(75 * pi / 180)});
        const auto error = [&](float found, double base) {
            return std::abs(found / (pi * pi *
                                     specified_brdf({0, 0, 1}, eye, unit(toward_light), base,
                                                    metallic, roughness)) -
                            1);
        };
        worst =
            std::max({worst, error(image.pixels[pixel].r, 0.8), error(image.pixels[pixel].g, 0.2)});
    }
    CHECK(worst < 1e-3);
}

TEST_CASE("a panorama lights and mirrors from the right directions", "[look]") {
    const Look look{.environment = panorama_of([](Vec3 d) {
                        return Color{d.x > 0 ? 1.0F : 0, d.y > 0 ? 1.0F : 0, d.z > 0 ? 1.0F : 0};
                    }),
                    .shows_sky = true};
    Scene matte, mirror;
    put(matte, shapes::sphere(), physical(kWhite, {.specular_weight = 0}));
    put(mirror, shapes::sphere(), physical(kWhite, {.metallic = 1, .roughness = 0}));
    // The normal here is (0.5, -0.5, 0.707), and half a sky gives (1 + cosine) / 2.
    const Color diffuse = light_in(matte, head_on(2.25), look, 9).at(6, 6);
    CHECK(diffuse.r == Approx(0.75).margin(0.02));
    CHECK(diffuse.g == Approx(0.25).margin(0.02));
    CHECK(diffuse.b == Approx(0.854).margin(0.02));
    const LinearImage reflected = light_in(mirror, head_on(2.25), look, 9);
    CHECK(reflected.at(5, 5).r - reflected.at(5, 5).g + reflected.at(5, 5).b ==
          Approx(2).margin(0.01));
    CHECK(reflected.at(0, 0).b == 0);
}

TEST_CASE("glass shows what is behind it, dimmed by Beer's law", "[look]") {
    Scene scene;
    put(scene, square(), {.reflectance = Reflectance::unlit, .base_color = {0.8F, 0.8F, 0.8F}},
        translation({0, 0, -3}) * scaling({2, 2, 2}));
    put(scene, square(),
        physical(kWhite, {.roughness = 0,
                          .transmission = 1,
                          .thickness = 0.5F,
                          .attenuation_color = {1, 0.5F, 0.25F},
                          .attenuation_distance = 0.5F}),
        scaling({2, 2, 2}));
    // It reflects 4%, and the scale makes it twice as thick as the attenuation distance.
    const Color seen = light_in(scene, head_on(), {.environment = kBlack}).at(16, 16);
    CHECK(seen.r == Approx(0.8 * 0.96).epsilon(1e-3));
    CHECK(seen.g == Approx(0.8 * 0.96 / 4).epsilon(1e-3));
    CHECK(seen.b == Approx(0.8 * 0.96 / 16).epsilon(1e-3));
}

TEST_CASE("the neutral tone map follows its specification, and spares the background", "[look]") {
    const auto shown = [](Color emitted, double exposure) {
        Scene scene;
        Material material = physical(kBlack, {});
        material.emissive = emitted;
        put(scene, square(), material);
        const Image image =
            render_everywhere(scene, head_on(4),
                              {.size = Size{8, 8},
                               .background = Rgba8{250, 3, 99},
                               .look = {.environment = kBlack, .exposure = exposure}})
                .color;
        CHECK(image.at(0, 0) == Rgba8{250, 3, 99});
        return image.at(4, 4);
    };
    const auto code = [](double linear) {
        return static_cast<std::uint8_t>(std::lround(255 * srgb_from_linear(linear)));
    };
    CHECK(shown({0.27F, 0.12F, 0.07F}, 1) == Rgba8{code(0.5), code(0.2), code(0.1)});
    const double peak = 1 - 0.24 * 0.24 / (4 + 0.24 - 0.76),
                 whiteness = 1 - 1 / (0.15 * (4 - peak) + 1);
    CHECK(shown({4, 1, 0}, 0) ==
          Rgba8{code(peak), code(std::lerp(peak / 4, peak, whiteness)), code(peak * whiteness)});
}

TEST_CASE("stripes along a slope stay sharp", "[look]") {
    const Image stripes{{64, 64}, Buffer<Rgba8>(std::size_t{64} * 64)};
    for (std::size_t index = 0; index < stripes.pixels.size(); ++index)
        stripes.pixels[index].r = index / 2 % 2 == 0 ? 255 : 0;
    Scene scene;
    const TextureMap map{scene.add_texture(make_texture(stripes))};
    put(scene, square(),
        {.reflectance = Reflectance::unlit, .base_color = kWhite, .base_color_map = map},
        scaling({1, 0.125, 1}));
    const auto contrast = [&](Shading shading) {
        const Image image =
            render_everywhere(scene, head_on(), {.size = Size{64, 64}, .shading = shading}).color;
        return image.at(32, 32).r - image.at(34, 32).r;
    };
    CHECK(contrast(Shading::automatic) == 255);
    CHECK(contrast(Shading::unlit) == 0);
}

TEST_CASE("crossing sheets blend in the order that each side has", "[look]") {
    Scene scene;
    for (const double turn : {30.0, -30.0}) {
        put(scene, square(),
            {.reflectance = Reflectance::unlit,
             .base_color = {turn > 0 ? 1.0F : 0, turn > 0 ? 0 : 1.0F, 0, 0.5F},
             .alpha_mode = AlphaMode::blend},
            rotation(degrees(turn), {0, 1, 0}));
    }
    const LinearImage image = light_in(scene, head_on(), {});
    CHECK(image.at(15, 16) == Color{0.5F, 0.25F, 0});
    CHECK(image.at(16, 16) == Color{0.25F, 0.5F, 0});
}

}  // namespace
}  // namespace rastrum::testing
