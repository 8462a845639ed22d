#include "bench/opengl/peer.hpp"

#include <set>

#include <fmt/core.h>

#include <rastrum/eigen.hpp>
#include <rastrum/error.hpp>
#include <rastrum/scene_queries.hpp>

#include "bench/opengl/draws.hpp"
#include "common/prepare/frame_view.hpp"

namespace rastrum::bench {
namespace {

GLuint make_framebuffer(Size size, int samples, std::initializer_list<GLenum> formats) {
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    for (const GLenum format : formats) {
        GLuint storage = 0;
        glCreateRenderbuffers(1, &storage);
        glNamedRenderbufferStorageMultisample(storage, samples > 1 ? samples : 0, format,
                                              size.width, size.height);
        glNamedFramebufferRenderbuffer(
            framebuffer,
            format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
            GL_RENDERBUFFER, storage);
    }
    if (glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw BackendError(fmt::format("OpenGL cannot draw {}x{} at {} samples", size.width,
                                       size.height, samples));
    }
    return framebuffer;
}

class GlPeer final : public Contender {
public:
    GlPeer(PeerDevice device, const Scene& scene, const RenderOptions& options)
        : context_(device),
          presentation_(scene.presentation),
          options_(options),
          draws_(upload_draws(scene, options.shading)),
          size_(*options.size) {
        extent_.bounds = {world_bounds(scene)};
        for (const GlDraw& draw : draws_) programs_.insert(draw.program);
        const GLenum format = presentation_.encoding == Encoding::srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
        target_ = make_framebuffer(size_, options.samples, {format, GL_DEPTH_COMPONENT32F});
        resolved_ = options.samples > 1 ? make_framebuffer(size_, 1, {format}) : target_;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target_);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
        glViewport(0, 0, size_.width, size_.height);
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
        glEnable(GL_FRAMEBUFFER_SRGB);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_GEQUAL);
        glClearDepth(0);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }

    std::vector<Frame> draw_views(std::span<const Camera> cameras) override {
        while (frames_.size() < cameras.size())
            frames_.push_back({{size_, Buffer<Rgba8>(size_.pixel_count())}});
        for (std::size_t view = 0; view < cameras.size(); ++view)
            draw(cameras[view], frames_[view].color);
        return {frames_.begin(), frames_.begin() + std::ssize(cameras)};
    }

    std::string description() const override {
        context_.make_current();
        return fmt::format("{}, {}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                           reinterpret_cast<const char*>(glGetString(GL_VERSION)));
    }

private:
    void draw(const Camera& camera, const Image& picture) {
        context_.make_current();
        const FrameView frame =
            make_frame_view(extent_, presentation_, with_near_plane(camera), options_);
        set_camera(frame);
        const Vector4<float>& background = frame.view.background;
        glClearColor(background.x, background.y, background.z, background.w);
        glDepthMask(GL_TRUE);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const GlDraw& draw : draws_) issue(draw);

        const auto [width, height] = size_;
        if (resolved_ != target_) {
            glBlitNamedFramebuffer(target_, resolved_, 0, 0, width, height, 0, 0, width, height,
                                   GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    }

    /// OpenGL clips in float, so our own automatic near plane is too close for it.
    Camera with_near_plane(Camera camera) const {
        if (auto* lens = std::get_if<Perspective>(&camera.lens);
            lens != nullptr && !lens->range.near) {
            const Box& bounds = extent_.bounds.front();
            lens->range.near = 1e-4 * to_eigen(bounds.max - bounds.min).norm();
        }
        return camera;
    }

    void set_camera(const FrameView& frame) const {
        const Eigen::Matrix4f clip_from_world =
            to_eigen(scaling({1, -1, 1}) * frame.clip_from_view * frame.view_from_world)
                .cast<float>();
        const Eigen::Matrix4f world_from_view =
            to_eigen(inverse(frame.view_from_world)).cast<float>();
        const Eigen::Vector4f light = world_from_view.col(2).normalized();
        const bool orthographic = frame.clip_from_view(3, 2) == 0;
        const Eigen::Vector4f eye = orthographic ? light : world_from_view.col(3);
        for (const GLuint program : programs_) {
            glProgramUniformMatrix4fv(program, uniform::kClipFromWorld, 1, GL_FALSE,
                                      clip_from_world.data());
            glProgramUniform4fv(program, uniform::kEye, 1, eye.data());
            glProgramUniform3fv(program, uniform::kLight, 1, light.data());
        }
    }

    GlContext context_;
    Presentation presentation_;
    RenderOptions options_;
    PreparedHierarchy extent_;  ///< Only the root's bounds, which place the depth planes.
    std::vector<GlDraw> draws_;
    std::set<GLuint> programs_;
    GLuint target_ = 0, resolved_ = 0;
    Size size_;
    std::vector<Frame> frames_;  ///< Reused, which spares the peer an allocation.
};

}  // namespace

Contender* rastrum_make_peer(PeerDevice device, const Scene& scene, const RenderOptions& options) {
    return new GlPeer(device, scene, options);
}

}  // namespace rastrum::bench
