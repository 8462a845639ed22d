#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

#include "bench/opengl/peer.hpp"

namespace rastrum::bench {

/// An OpenGL 4.5 context with no window or display server. Its objects go with it.
class GlContext {
public:
    explicit GlContext(PeerDevice device);
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    void make_current() const;

private:
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace rastrum::bench
