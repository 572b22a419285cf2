#include "core/unity/draw/supply.h"

static float brightness(const Lamp *lamp) {
    return 0.3f * lamp->color[0] + 0.59f * lamp->color[1] + 0.11f * lamp->color[2];
}

int main_lamp(const Lighting *lighting) {
    int best = -1;
    for (int i = 0; i < lighting->count; i++)
        if (lighting->lamps[i].type == LIGHT_DIRECTIONAL &&
            (best < 0 || brightness(&lighting->lamps[i]) > brightness(&lighting->lamps[best])))
            best = i;
    return best;
}

int added_lamp(const Lighting *lighting, int index) {
    const int first = main_lamp(lighting), lamp = index + (first >= 0 && index >= first);
    return lamp < lighting->count ? lamp : -1;
}

// Without a range, it is where less than half a level of 255 is left.
double lamp_reach(const Lamp *lamp) {
    const double inverse = lamp->inverse_range_squared;
    const double brightest = fmaxf(lamp->color[0], fmaxf(lamp->color[1], lamp->color[2]));
    return inverse > 0 ? 1 / sqrt(inverse) : sqrt(512 * fmax(1e-6, brightest));
}

double spot_tangent(const Lamp *lamp) {
    const double cosine = scalar_clamp(-lamp->cone_offset / lamp->cone_scale, 0.01, 1);
    return sqrt(1 - cosine * cosine) / cosine;
}
