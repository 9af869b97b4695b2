#include "app/render/headless.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include "app/render/gl.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab {
namespace {

std::vector<EGLDeviceEXT> egl_devices(const Device& wanted) {
  const auto list =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICEATTRIBEXTPROC>(
      eglGetProcAddress("eglQueryDeviceAttribEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (list == nullptr || query == nullptr || list(32, devices.data(), &count) == EGL_FALSE)
    return {};
  devices.resize(count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
    EGLAttrib index = -1;
    const std::optional<int> attribute = wanted.backend->egl_index_attribute();
    return attribute && query(device, *attribute, &index) == EGL_TRUE && index == wanted.index;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext(const Device& device) {
  for (EGLDeviceEXT candidate : egl_devices(device)) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, candidate, nullptr))) return;
  }
  throw RunError(
      "cannot draw without a window: EGL offers no OpenGL 3.3. Install libegl-mesa0 and "
      "libgl1-mesa-dri.");
}

bool HeadlessContext::open(void* display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  const std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                              EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context_ == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE ||
      !gl::start(eglGetProcAddress)) {
    eglTerminate(display);
    return false;
  }
  display_ = display;
  return true;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
  eglTerminate(display_);
}

}  // namespace wakelab
