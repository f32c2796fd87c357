// The ground seen from the side. This one description is what scripts slide along, what Godot builds as colliders, and
// what pictures draw. "Along" is the character's forward, from where it starts. Lengths are metres or tiles.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "model/character.hpp"

namespace locosim {

inline constexpr std::size_t kMostPieces = 1000;
/// Beyond this a float32 position is too coarse for a contact.
inline constexpr double kLongestCourse = 5000;
/// Degrees. Anything steeper is a `rise`.
inline constexpr double kSteepestSlope = 89;

struct Piece {
  enum class Kind { floor, gap, rise };
  Kind kind;
  double size;                         ///< Horizontal, or for a rise vertical and of either sign.
  double slope = 0;                    ///< Of a floor, in degrees.
  std::optional<double> ceiling = {};  ///< Above a floor, or above the edge of a gap.

  static Piece floorOf(double length) { return {Kind::floor, length}; }
  static Piece gapOf(double length) { return {Kind::gap, length}; }
  static Piece riseOf(double height) { return {Kind::rise, height}; }
};

/// All that is under a straight line between two places, or all that is over it.
struct Solid {
  double from;  ///< Either end may be infinite.
  double to;
  double intercept;  ///< The line's height at 0.
  double gradient = 0;
  bool hangs = false;  ///< It is a ceiling.

  bool operator==(const Solid&) const = default;
  [[nodiscard]] double heightAt(double along) const { return gradient == 0 ? intercept : intercept + gradient * along; }
};

class Course {
 public:
  /// Laid end to end. It is level and endless before them and after them.
  explicit Course(std::vector<Piece> pieces);

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] const std::vector<Solid>& solids() const { return solids_; }
  /// Of the highest floor between these places; or nothing over a gap.
  [[nodiscard]] std::optional<double> groundBetween(double from, double to) const;

 private:
  std::vector<Piece> pieces_;
  std::vector<Solid> solids_;
};

/// At rest, where the pieces begin.
inline Start startOn(std::vector<Piece> pieces) {
  return {.velocity = {}, .course = std::make_shared<Course>(std::move(pieces))};
}

/// The endless plane that rises by so many degrees, through the origin.
Solid planeAt(double degrees);

}  // namespace locosim
