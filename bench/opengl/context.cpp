#include "bench/opengl/context.hpp"

#include <array>
#include <string_view>

#include <EGL/eglext.h>

#include <rastrum/error.hpp>

namespace rastrum::bench {
namespace {

template <class Function>
Function extension(const char* name) {
    const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
    if (function == nullptr) throw BackendError(std::string("EGL has no ") + name);
    return function;
}

EGLDisplay open_display(PeerDevice kind) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(),
                                                               &count);
    const auto query = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    for (EGLint index = 0; index < count; ++index) {
        const char* extensions = query(devices[index], EGL_EXTENSIONS);
        const bool software = extensions != nullptr &&
                              std::string_view(extensions).contains("EGL_MESA_device_software");
        if (software != (kind == PeerDevice::software)) continue;
        EGLDisplay display =
            eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], nullptr);
        if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return display;
    }
    throw BackendError(kind == PeerDevice::software ? "EGL finds no llvmpipe"
                                                    : "EGL finds no graphics card");
}

}  // namespace

GlContext::GlContext(PeerDevice device) : display_(open_display(device)) {
    constexpr std::array<EGLint, 5> kVersion{EGL_CONTEXT_MAJOR_VERSION, 4,
                                             EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion.data());
    if (context_ == EGL_NO_CONTEXT) throw BackendError("EGL cannot make an OpenGL 4.5 context");
    make_current();
}

GlContext::~GlContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

void GlContext::make_current() const {
    if (eglGetCurrentContext() == context_) return;
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE)
        throw BackendError("EGL cannot make its context current");
}

}  // namespace rastrum::bench
