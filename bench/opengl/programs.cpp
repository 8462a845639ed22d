#include "bench/opengl/programs.hpp"

#include <array>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/stages/lighting.hpp"

namespace rastrum::bench {
namespace {

constexpr const char* kVertexShader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in mat3x4 world_from_object;
layout(location = 7) in mat3 world_from_normal;
layout(location = 0) uniform mat4 clip_from_world;
layout(location = 1) uniform vec4 eye;
out vec3 v_toward_eye;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;

void main() {
    vec3 world = vec4(position, 1) * world_from_object;
    gl_Position = clip_from_world * vec4(world, 1);
    v_toward_eye = eye.xyz - world * eye.w;
    v_normal = normal * world_from_normal;
    v_uv = uv;
    v_color = color;
})";

// The light and the material of `Shading::phong`. Inputs that a variant never reads are removed
// when it is linked.
constexpr const char* kFragmentShader = R"(
layout(location = 2) uniform vec3 light;
layout(location = 3) uniform vec4 base_color;
layout(location = 4) uniform float cutoff;
uniform sampler2D base_color_map;
in vec3 v_toward_eye;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_color;
out vec4 result;

void main() {
    vec4 base = base_color;
    if (COLORED) base *= v_color;
    if (TEXTURED) base *= texture(base_color_map, v_uv);
#if MASKED
    if (base.a < cutoff) discard;
#endif
    if (LIT) {
        vec3 n = normalize(HAS_NORMALS ? v_normal : cross(dFdy(v_toward_eye), dFdx(v_toward_eye)));
        if (HAS_NORMALS && TWO_SIDED && !gl_FrontFacing) n = -n;
        float facing = dot(n, light);
        float alignment = max(dot(n, normalize(light + normalize(v_toward_eye))), 0);
        float highlight = facing > 0 ? SPECULAR * pow(alignment, SHININESS) : 0;
        base.rgb = AMBIENT * base.rgb + DIRECT * (base.rgb * max(facing, 0) + highlight);
    }
    result = vec4(base.rgb, BLENDED ? base.a : 1);
})";

}  // namespace

GLuint compile_program(const ProgramFeatures& features) {
    const std::string preamble = fmt::format(
        "#version 450 core\n#define LIT {}\n#define HAS_NORMALS {}\n#define TEXTURED {}\n"
        "#define COLORED {}\n#define MASKED {:d}\n#define BLENDED {}\n#define TWO_SIDED {}\n"
        "#define AMBIENT {}\n#define DIRECT {}\n#define SPECULAR {}\n#define SHININESS {}\n",
        features.lit, features.has_normals, features.textured, features.colored, features.masked,
        features.blended, features.two_sided, kHeadlightAmbient, kHeadlightDirect,
        kHeadlightSpecular, kHeadlightShininess);
    const GLuint program = glCreateProgram();
    const auto attach = [&](GLenum stage, const char* source) {
        const GLuint shader = glCreateShader(stage);
        const std::array parts{preamble.c_str(), source};
        glShaderSource(shader, parts.size(), parts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    };
    attach(GL_VERTEX_SHADER, kVertexShader);
    attach(GL_FRAGMENT_SHADER, kFragmentShader);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) throw BackendError("OpenGL cannot compile the peer's shaders");
    return program;
}

}  // namespace rastrum::bench
