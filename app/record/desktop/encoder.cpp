#include "app/record/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/names.hpp"
#include "engine/base/system.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

/// A video is first written in a form that plays wherever it is cut off. A second pass then gives
/// it the index that slide software needs, or for a GIF one palette, which makes it smaller.
struct VideoFormat {
  std::string_view extension;
  std::string_view streaming;
  std::array<std::string_view, 3> codecs;  // the best first, since builds of ffmpeg differ
  std::string_view polishing;
};

// Players need yuv420p, and they assume the colours of BT.709. For H.264 that needs even sizes.
constexpr auto video_formats = std::to_array<VideoFormat>({
    {".mp4",
     "-vf {even}{colours} {codec} -g {fps} -bf 0 -movflags +frag_keyframe+empty_moov -f mp4",
     {"-c:v libx264 -preset veryfast -crf 18", "-c:v libopenh264 -b:v {rate}", "-c:v mpeg4 -q:v 2"},
     "-c copy -movflags +faststart -f mp4"},
    {".webm",
     "-vf {colours} {codec} -deadline realtime -cpu-used 5 -cluster_time_limit 1000 -f webm",
     {"-c:v libvpx-vp9 -crf 28 -b:v 0", "-c:v libvpx -b:v {rate}"},
     "-c copy -f webm"},
    {".gif",
     "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none -f gif",
     {},
     "-filter_complex [0]palettegen[p];[1][p]paletteuse=dither=none:diff_mode=rectangle -f gif"},
});

// Up to version 6, ffmpeg takes the tags from its options, and since then from the frames.
constexpr std::string_view bt709 =
    "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 "
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Each FILE among the words becomes the next of `files`, which no shell or splitting ever sees.
std::vector<std::string> ffmpeg_command(const std::string& options,
                                        const std::vector<fs::path>& files) {
  std::istringstream stream("ffmpeg -v error -y " + options);
  std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  auto file = files.begin();
  for (std::string& word : words) {
    if (word == "FILE")
      word = "file:" + (file++)->string();  // so that no name is taken for an option or a URL
  }
  return words;
}

/// The first that encodes a trial frame: one may be listed and yet lack its library. If none does,
/// the recording will say why.
std::string codec_for(const VideoFormat& format, const glm::ivec2& size, int fps) {
  const auto options = [&](std::string_view codec) {
    return fmt::format(fmt::runtime(codec),
                       fmt::arg("rate", std::clamp<int64_t>(int64_t{size.x} * size.y * fps / 4,
                                                            500'000, 100'000'000)));
  };
  for (const std::string_view codec : format.codecs) {
    if (codec.empty()) break;
    system::ChildProcess trial(ffmpeg_command(
        fmt::format("-f rawvideo -pix_fmt yuv420p -s 64x64 -i - {} -f null -", options(codec)),
        {}));
    if (trial.write(std::vector<uint8_t>(64 * 64 * 3 / 2)) && !trial.finish())
      return options(codec);
  }
  return options(format.codecs[0]);
}

/// ffmpeg wraps what the system said of a disk in guesses of its own.
std::string cause_in(const std::string& messages) {
  for (const std::string cause :
       {"No space left on device", "Disk quota exceeded", "File too large", "Read-only file system",
        "Input/output error"}) {
    if (messages.find(cause) != std::string::npos) return cause + ".";
  }
  return messages;
}

class VideoEncoder final : public Encoder {
 public:
  VideoEncoder(const fs::path& path, const VideoFormat& format, const glm::ivec2& size, int fps)
      : wanted_(path),
        path_(holds_recording(path) ? unused_path(path) : path),
        format_(format),
        ffmpeg_(ffmpeg_command(options(format, size, fps), {path_})) {}

  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;

  ~VideoEncoder() override {
    ffmpeg_.finish();
    if (std::error_code absent; is_empty_ && fs::is_regular_file(path_, absent))
      fs::remove(path_, absent);
  }

  void add(const Image& frame) override {
    is_empty_ = false;
    if (!ffmpeg_.write(frame.bytes)) fail(ffmpeg_.finish().value_or("it stopped early"));
  }

  void finish() override {
    std::error_code error;
    auto message = ffmpeg_.finish();
    if (is_empty_) return;
    if (message) fail(*message);
    if (!fs::is_regular_file(fs::symlink_status(path_, error))) return;
    AtomicFile output(wanted_);
    // Read twice, a GIF need not wait in memory for its palette.
    const bool twice = format_.extension == ".gif";
    message =
        system::ChildProcess(ffmpeg_command(fmt::format("-xerror -i FILE {} {} FILE",
                                                        twice ? "-i FILE" : "", format_.polishing),
                                            twice ? std::vector{path_, path_, output.path()}
                                                  : std::vector{path_, output.path()}))
            .finish();
    if (message) fail(*message);
    output.commit();
    if (path_ != wanted_) fs::remove(path_, error);
  }

 private:
  static std::string options(const VideoFormat& format, const glm::ivec2& size, int fps) {
    const glm::ivec2 odd = size % 2;
    const std::string even =
        odd == glm::ivec2(0)
            ? ""
            : fmt::format(
                  "pad=iw+{0}:ih+{1},format=gbrp,fillborders=right={0}:bottom={1}:mode=smear,",
                  odd.x, odd.y);
    return fmt::format(
        "-f rawvideo -pix_fmt rgb0 -s {}x{} -r {} -i - {} -flush_packets 1 FILE", size.x, size.y,
        fps,
        fmt::format(fmt::runtime(format.streaming), fmt::arg("even", even), fmt::arg("fps", fps),
                    fmt::arg("colours", bt709), fmt::arg("codec", codec_for(format, size, fps))));
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw RunError(
        fmt::format("ffmpeg could not finish {}, which keeps what was written until then: {}",
                    path_.string(), cause_in(message)));
  }

  fs::path wanted_;
  fs::path path_;  // a video that it replaces stays whole until this one is
  const VideoFormat& format_;
  system::ChildProcess ffmpeg_;
  bool is_empty_ = true;
};

fs::path frame_path(const fs::path& folder, int number) {
  return folder / fmt::format("{}{:05}.png", frame_stem, number);
}

class PngEncoder final : public Encoder {
 public:
  explicit PngEncoder(fs::path folder) : folder_(std::move(folder)) {
    make_folder(folder_);
    std::error_code error;

    // The tail of a longer recording would pass for part of this one.
    for (int n = 0; fs::remove(frame_path(folder_, n), error); ++n) {
    }
  }

  void add(const Image& frame) override { save_png(frame, frame_path(folder_, count_++)); }
  void finish() override {}

 private:
  fs::path folder_;
  int count_ = 0;
};

}  // namespace

bool can_encode_video() { return system::program_exists("ffmpeg"); }

const char* why_no_video() { return "Install ffmpeg to record videos."; }

bool is_video_name(const fs::path& path) {
  return std::ranges::count(video_formats, extension_of(path), &VideoFormat::extension) > 0;
}

bool holds_recording(const fs::path& path) {
  std::error_code absent;
  return fs::exists(frame_path(path, 0), absent) ||
         (fs::is_regular_file(path, absent) && !fs::is_empty(path, absent));
}

std::unique_ptr<Encoder> open_encoder(const fs::path& path, const glm::ivec2& size, int fps) {
  for (const VideoFormat& format : video_formats) {
    if (extension_of(path) != format.extension) continue;
    if (!can_encode_video())
      throw RunError(
          "ffmpeg is not installed. Install it, or give a folder's name to record PNG frames.");
    if (format.extension == ".gif" && fps > 50)
      throw InputError(
          "a GIF plays at most 50 frames a second. Lower the frame rate, or record MP4.");
    check_writable(path);
    return std::make_unique<VideoEncoder>(path, format, size, fps);
  }
  if (std::error_code absent; path.has_extension() && !fs::is_directory(path, absent)) {
    throw InputError(
        fmt::format("{}: cannot record to this kind of file. Use .mp4, .webm or .gif, or a folder "
                    "(end its name with /). For one picture, take a screenshot.",
                    path.string()));
  }
  return std::make_unique<PngEncoder>(path);
}

}  // namespace wakelab
