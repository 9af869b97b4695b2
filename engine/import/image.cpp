#include "engine/import/image.hpp"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <stb_image.h>

#include <cstring>

namespace wakelab {
namespace {

constexpr int longest_bitmap = 2048;

/// From 1 to 8, as in EXIF.
int orientation_of(std::string_view bytes) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<unsigned>(bytes.size())),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2
             ? std::clamp<int>(exif_get_short(entry->data, exif_data_get_byte_order(data.get())), 1,
                               8)
             : 1;
}

/// The decoder would fill what is missing of these two with grey or black, which is solid.
bool is_cut_short(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8")) {
    // A thumbnail before the scan, or a phone's video after it, may hold either mark too.
    const auto byte = [&](size_t n) { return static_cast<size_t>(static_cast<uint8_t>(bytes[n])); };
    size_t at = 2;
    while (at + 4 <= bytes.size() && bytes.substr(at, 2) != "\xFF\xDA")
      at += byte(at) != 0xFF || byte(at + 1) == 0xFF ? 1 : 2 + 256 * byte(at + 2) + byte(at + 3);
    return bytes.find("\xFF\xD9", at) == std::string_view::npos;
  }
  uint32_t size = 0;
  if (bytes.starts_with("BM") && bytes.size() >= 6) std::memcpy(&size, &bytes[2], 4);
  return size > bytes.size();
}

}  // namespace

Bitmap read_image(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int length = static_cast<int>(bytes.size());
  glm::ivec2 size(0);
  if (bytes.size() > 12 && bytes.substr(4, 4) == "ftyp")
    throw InputError("this is a HEIC or AVIF photo. Export it as JPEG or PNG.");
  if (stbi_info_from_memory(data, length, &size.x, &size.y, nullptr) == 0)
    throw InputError("this is not a PNG, JPEG or BMP image, or its start is damaged.");
  if (std::abs(int64_t{size.x} * size.y) > max_pixels)
    throw InputError(fmt::format("{} x {} pixels are too many. The limit is {} million.", size.x,
                                 size.y, max_pixels / 1'000'000));
  if (is_cut_short(bytes)) throw InputError("the image is cut short.");
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, length, &size.x, &size.y, nullptr, 4), stbi_image_free);
  if (!pixels || size.x < 1 || size.y < 1)
    throw InputError(fmt::format("the image is damaged or cut short ({}).",
                                 pixels ? "no pixels" : stbi_failure_reason()));

  const int orientation = bytes.starts_with("\xFF\xD8") ? orientation_of(bytes) : 1;
  const bool swaps = orientation > 4;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
  const int shrink = ceil_div(std::max(size.x, size.y), longest_bitmap);
  Bitmap bitmap;
  bitmap.file_size = swaps ? glm::ivec2(size.y, size.x) : size;
  bitmap.size = (bitmap.file_size + shrink - 1) / shrink;
  bitmap.lightness.resize(static_cast<size_t>(bitmap.size.x) * bitmap.size.y);
  bitmap.opacity.resize(bitmap.lightness.size());
  bitmap.paleness.resize(bitmap.lightness.size());
  std::vector<float> counts(bitmap.lightness.size());
  const stbi_uc* pixel = pixels.get();
  for (int row = 0; row < size.y; ++row) {
    for (int column = 0; column < size.x; ++column, pixel += 4) {
      const int x = swaps ? row : column;
      const int y = swaps ? column : row;
      const size_t n =
          static_cast<size_t>((flips_y ? y : bitmap.file_size.y - 1 - y) / shrink) * bitmap.size.x +
          (flips_x ? bitmap.file_size.x - 1 - x : x) / shrink;
      const float opacity = static_cast<float>(pixel[3]) / 255;
      bitmap.lightness[n] +=
          1 - opacity +
          opacity * static_cast<float>(299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 255'000;
      bitmap.paleness[n] +=
          1 - opacity +
          opacity * static_cast<float>(std::min({pixel[0], pixel[1], pixel[2]})) / 255;
      bitmap.opacity[n] += opacity;
      ++counts[n];
    }
  }
  for (size_t n = 0; n < counts.size(); ++n) {
    bitmap.lightness[n] /= counts[n];
    bitmap.opacity[n] /= counts[n];
    bitmap.paleness[n] /= counts[n];
  }
  return bitmap;
}

}  // namespace wakelab
