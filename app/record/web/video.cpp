// Videos by the browser's own encoder, which has the queue too. app/web/video.js drives it.
#include "app/record/recorder.hpp"
#include "engine/base/error.hpp"
#include "engine/base/web/page.hpp"

namespace wakelab {
namespace {

emscripten::val video() { return system::page()["video"]; }

class BrowserEncoder final : public Encoder {
 public:
  void add(const Image& frame) override {
    video().call<void>("add",
                       emscripten::typed_memory_view(frame.bytes.size(), frame.bytes.data()));
  }
  void finish() override { video().call<void>("finish"); }
};

}  // namespace

bool can_encode_video() { return video()["isPossible"].as<bool>(); }

const char* why_no_video() {
  return "This browser cannot encode video here. That needs a recent one, and a page whose address "
         "starts with https.";
}

bool holds_recording(const std::filesystem::path& /*path*/) { return false; }

std::unique_ptr<Encoder> open_encoder(const std::filesystem::path& path, const glm::ivec2& size,
                                      int fps) {
  if (!can_encode_video()) throw RunError(why_no_video());
  video().call<void>("start", path.string(), size.x, size.y, fps);
  return std::make_unique<BrowserEncoder>();
}

class Recorder::Queue {
 public:
  std::unique_ptr<Encoder> encoder;  // until it is closed
};

Recorder::Recorder(std::unique_ptr<Encoder> encoder)
    : queue_(std::make_unique<Queue>(std::move(encoder))) {}

Recorder::~Recorder() = default;

bool Recorder::has_room() const { return video().call<bool>("hasRoom"); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the desktop's keeps the frame.
void Recorder::add(Image frame) {
  queue_->encoder->add(frame);
  ++frames_;
}

void Recorder::close() {
  if (const auto encoder = std::move(queue_->encoder)) encoder->finish();
}

bool Recorder::is_done() const { return video()["isDone"].as<bool>(); }

/// A page cannot wait, so this is only for one that is done.
void Recorder::finish() {
  close();
  if (const auto failure = video()["failure"].as<std::string>(); !failure.empty())
    throw RunError("the browser could not encode the video: " + failure);
}

}  // namespace wakelab
