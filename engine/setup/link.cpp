#include "engine/setup/link.hpp"

#include <fmt/format.h>

#include <charconv>

#include "engine/base/files.hpp"
#include "engine/import/file_formats.hpp"
#include "engine/scene/named_files.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {
namespace {

constexpr std::string_view scene_prefix = "scene=";
constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr size_t most_unpacked = 8U << 20U;

[[noreturn]] void refuse_link() {
  throw InputError("the link is damaged or cut short. Copy all of it, or ask for it again.");
}

/// The same bits in groups of another size, of which the last is filled up with zeros.
std::string regrouped(std::string_view groups, unsigned from, unsigned to) {
  std::string result;
  unsigned bits = 0;
  unsigned count = 0;
  const auto take = [&] { result += static_cast<char>(bits >> count & ((1U << to) - 1)); };
  for (const unsigned char group : groups) {
    bits = bits << from | group;
    for (count += from; count >= to; take()) count -= to;
  }
  bits <<= to - std::exchange(count, 0);
  if (groups.size() * from % to != 0) take();
  return result;
}

std::string to_base64(std::string_view bytes) {
  std::string text = regrouped(bytes, 8, 6);
  for (char& digit : text) digit = base64_digits[digit];
  return text;
}

std::string from_base64(std::string text) {
  if (text.find_first_not_of(base64_digits) != std::string::npos) refuse_link();
  for (char& digit : text) digit = static_cast<char>(base64_digits.find(digit));
  return regrouped(text, 6, 8).substr(0, text.size() * 6 / 8);
}

std::string netstring(std::string_view bytes) { return fmt::format("{}:{},", bytes.size(), bytes); }

std::string take_netstring(std::string_view& rest) {
  size_t length = 0;
  const auto [colon, error] = std::from_chars(rest.data(), rest.data() + rest.size(), length);
  rest.remove_prefix(colon - rest.data());
  if (error != std::errc() || !rest.starts_with(':') || length >= rest.size() - 1 ||
      rest[length + 1] != ',')
    refuse_link();
  const std::string_view bytes = rest.substr(1, length);
  rest.remove_prefix(length + 2);
  return std::string(bytes);
}

std::string unpacked_link(std::string_view data) try {
  return gunzipped(from_base64(std::string(data)), most_unpacked).value_or("");
} catch (const InputError&) {
  refuse_link();
}

}  // namespace

bool is_web_address(std::string_view text) {
  return text.starts_with("https://") || text.starts_with("http://");
}

bool is_link(const std::string& name) {
  std::error_code absent;
  return is_web_address(name) || (name.starts_with('#') && !std::filesystem::exists(name, absent));
}

std::string fragment_for(Scene scene, const std::string& source) {
  if (is_built_in(source)) {
    Scene given = load_built_in_scene(source);
    if (given.domain.fits_pace) given.domain.cells = scene.domain.cells;
    if (scene_text(given) == scene_text(scene)) return "#" + source;
  }
  drop_broken_events(scene);
  if (const Edit* edit = later_edit_with_a_file(scene))
    throw InputError(fmt::format(
        "{} is later given a file, which a link cannot carry. Save the scene instead.", edit->key));
  const PackedFiles files = pack_files(scene);
  std::string parts = netstring(scene_text(scene));
  for (const auto& [key, set] : files) {
    for (const auto& [name, bytes] : set)
      parts += netstring(key) + netstring(name) + netstring(bytes);
  }
  const std::string data = parts.size() > most_unpacked ? "" : to_base64(gzipped(parts));
  if (data.empty() || data.size() > max_link_length - max_address_length)
    throw InputError("the scene and its files are too large for a link. Save it with its files.");
  return fmt::format("#{}{}", scene_prefix, data);
}

Linked follow_link(std::string_view link, const Settings& settings,
                   const std::vector<std::string>& imports) {
  if (link.size() > max_link_length)
    throw InputError(
        fmt::format("the link is longer than the limit of {} characters.", max_link_length));
  link = link.substr(0, link.find_last_not_of(" \t\r\n") + 1);
  const size_t hash = link.find('#');
  const std::string fragment(hash == std::string_view::npos ? "" : link.substr(hash + 1));
  Sources sources{.folder = {}, .imports = imports, .is_all_packed = true};
  if (!fragment.starts_with(scene_prefix)) {
    const std::string name(fragment.empty() ? default_scene : fragment.substr(0, 100));
    return {name, parse_scene(built_in_scene_text(name), name, settings, sources)};
  }
  const std::string parts = unpacked_link(fragment.substr(scene_prefix.size()));
  std::string_view rest = parts;
  const std::string text = take_netstring(rest);
  while (!rest.empty()) {
    const std::string key = take_netstring(rest);
    const std::string name = take_netstring(rest);
    if (!stays_inside(key) || !stays_inside(name)) refuse_link();
    sources.packed[key][name] = take_netstring(rest);
  }
  return {std::string(linked_scene), parse_scene(text, "the link", settings, sources)};
}

}  // namespace wakelab
