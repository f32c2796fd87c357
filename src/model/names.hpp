// The words that output uses for states, reasons and buttons. Stored goldens hold them, so they never change.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "locosim/frame.hpp"

namespace locosim {

/// The states that have a name in State.
inline constexpr std::size_t kStateCount = 12;

/// In the order of State.
inline constexpr std::array<std::string_view, kStateCount> kStateNames{
    "idle", "walk", "brake", "fall", "crouch", "crawl", "dash", "backflip", "glide", "spin", "dive", "stomp"};

/// Name i is that of bit i.
inline constexpr std::array<std::string_view, 8> kButtonNames{"run",   "jump", "crouch", "dash",
                                                              "glide", "spin", "dive",   "stomp"};

struct ReasonInfo {
  std::string_view name;
  std::string_view meaning;
};

/// In the order of Reason.
inline constexpr auto kReasonTable = std::to_array<ReasonInfo>({
    {"stick-pushed", "The stick is outside its dead zone"},
    {"still-moving", "Idle, with velocity left over"},
    {"stopped", "The speed reached zero"},
    {"reversed-stick", "The speed along the stick is below brakeThreshold"},
    {"jumped", "A jump began"},
    {"left-ground", "There is no ground under the character"},
    {"landed", "The character is on the ground"},
    {"crouch-held", "Crouch is held"},
    {"crouch-released", "Crouch is not held"},
    {"dash-pressed", "Dash was pressed"},
    {"dash-ended", "dashDuration has passed"},
    {"backflipped", "Jump was pressed in a crouch or a brake"},
    {"glide-held", "Glide is held while falling"},
    {"glide-released", "Glide is not held"},
    {"spin-pressed", "Spin was pressed"},
    {"spin-ended", "spinDuration has passed"},
    {"dive-pressed", "Dive was pressed in the air"},
    {"stomp-pressed", "Stomp was pressed in the air"},
    {"leapt", "A dive or a stomp ended with its hop"},
    {"scripted", "The controller's script changed it"},
});

/// Such as "run+jump"; empty for none.
std::string buttonsText(Buttons buttons);

/// The state of this name, which is given a number if it is new. Throws Error once the numbers run out.
State stateNamed(std::string_view name);

}  // namespace locosim
