// Reads what PackedNumbers wrote, as a page's script does.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace locosim::test {

inline std::vector<std::int64_t> unpacked(std::string_view text) {
  const auto nextCode = [&] {
    constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    std::int64_t code = 0;
    for (std::int64_t weight = 1, digit = 32; digit >= 32; weight *= 32, text.remove_prefix(1)) {
      digit = static_cast<std::int64_t>(kAlphabet.find(text.at(0)));
      code += digit % 32 * weight;
    }
    return code;
  };
  std::vector<std::int64_t> values;
  for (std::int64_t last = 0, step = 0; !text.empty();) {
    const std::int64_t code = nextCode();
    if (code > 1) step += code % 2 == 1 ? (1 - code) / 2 : code / 2;
    for (std::int64_t count = code == 1 ? nextCode() : 1; count > 0; --count) values.push_back(last += step);
  }
  return values;
}

/// The first column of this name in a page, or in JSON.
inline std::vector<std::int64_t> packedColumn(const std::string& page, const std::string& name) {
  const std::string opening = '"' + name + "\": \"";
  const std::size_t start = page.find(opening, page.find("\"frames\": ")) + opening.size();
  return unpacked(page.substr(start, page.find('"', start) - start));
}

inline std::vector<float> packedFloats(const std::string& page, const std::string& name) {
  std::vector<float> values;
  for (const std::int64_t bits : packedColumn(page, name))
    values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits < 0 ? 0x80000000 - bits : bits)));
  return values;
}

}  // namespace locosim::test
