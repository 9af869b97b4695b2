// OpenGL needs a window here, so it gets one that is never shown.
#include "app/render/headless.hpp"

#include "app/render/desktop/glfw_hints.hpp"
#include "app/render/gl.hpp"
#include "engine/base/error.hpp"

namespace wakelab {

HeadlessContext::HeadlessContext(const Device& /*device*/) {
  if (glfwInit() == GLFW_TRUE) {
    hint_at_opengl();
    GLFWwindow* window = glfwCreateWindow(16, 16, "", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    if (window != nullptr && gl::start(glfwGetProcAddress)) return;
  }
  glfwTerminate();
  throw RunError(
      "cannot draw: the graphics driver offers no OpenGL 3.3. Install the driver from the maker of "
      "the graphics card, or use Wakelab in a browser.");
}

HeadlessContext::~HeadlessContext() { glfwTerminate(); }

}  // namespace wakelab
