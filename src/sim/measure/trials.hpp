// Feel metrics that take more than a fixed trace: they press at the best moment, or wait for a move to end. Each plays
// one character of any controller. A result may be kNever, kUnlimited or kDoesNotApply.
#pragma once

#include "sim/measure/metrics.hpp"

namespace locosim::trials {

double jumpDelay(const Feel& feel);
double apexTime(const Feel& feel);
double multiJumpHeight(const Feel& feel);
double multiJumpDistance(const Feel& feel);
double coyoteTime(const Feel& feel);
double jumpBuffer(const Feel& feel);
double fallSpeed(const Feel& feel);

double airTurnTime(const Feel& feel);
double airStopTime(const Feel& feel);
double airStopDistance(const Feel& feel);

double faceAboutTime(const Feel& feel);
double halfTiltSpeed(const Feel& feel);
double leastTilt(const Feel& feel);
double diagonalError(const Feel& feel);

double crouchSlideDistance(const Feel& feel);
double crawlSpeed(const Feel& feel);
double crawlStartTime(const Feel& feel);
double crawlStopTime(const Feel& feel);
double crawlTurnTime(const Feel& feel);

double dashInterval(const Feel& feel);
double airDashDistance(const Feel& feel);

double backflipDistance(const Feel& feel);
double backflipSideDistance(const Feel& feel);
double brakeFlipDistance(const Feel& feel);

double glideDrop(const Feel& feel);
double glideTurnTime(const Feel& feel);

double spinTime(const Feel& feel);
double spinJumpHeight(const Feel& feel);

double diveDistance(const Feel& feel);
double diveTurnAngle(const Feel& feel);
double diveHopHeight(const Feel& feel);

double stompTime(const Feel& feel);
double stompHopHeight(const Feel& feel);

}  // namespace locosim::trials
