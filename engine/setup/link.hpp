// A link to Wakelab's web page, whose fragment opens a scene: `#NAME` one that is built in, and
// `#scene=DATA` any other. DATA is base64url (RFC 4648) of a gzip file of netstrings: the scene's
// text, and then for each of its files the key, the name and the bytes.
#pragma once

#include "engine/setup/load.hpp"

namespace wakelab {

/// In characters. Every browser takes this many.
constexpr size_t max_link_length = 500'000;
constexpr size_t max_address_length = 2000;  // before the fragment

bool is_web_address(std::string_view text);

/// A web address, or only its fragment, unless a file has that name.
bool is_link(const std::string& name);

/// From the `#` on, for a scene that was opened by the name `source`. Throws InputError if it is
/// too large for a link, or if its timeline or lesson names a file.
std::string fragment_for(Scene scene, const std::string& source);

constexpr std::string_view linked_scene = "link";

struct Linked {
  std::string name;  // of a built-in scene, or else `linked_scene`
  Scene scene;
};

/// It reads no file but the `imports`. Throws InputError.
Linked follow_link(std::string_view link, const Settings& settings = {},
                   const std::vector<std::string>& imports = {});

}  // namespace wakelab
