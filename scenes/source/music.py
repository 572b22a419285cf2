"""Four bars of dance music that loop, with an instrument for each of the four audio bands."""

import numpy as np
from numpy.random import Generator

from modelling import Array

RATE = 22050
STEP = 0.125  # seconds: a sixteenth note at 120 beats a minute
STEPS = 64
CHORDS = [(57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62)]  # Am, F, C/G, G, as MIDI notes
ROOTS = [45, 41, 48, 43]
STABS = [52, 53, 52, 50]
BELLS = [81, 81, 81, 83]
MELODY = {0: 81, 3: 84, 6: 83, 8: 81, 11: 76, 14: 79, 16: 81, 19: 84, 22: 86, 24: 84, 27: 81, 30: 77,
          32: 79, 35: 84, 38: 88, 40: 86, 43: 84, 46: 79, 48: 83, 51: 86, 54: 83, 56: 79, 60: 83}


def clock(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def envelope(t: Array, attack: float, decay: float) -> Array:
    """It ends at 0, so that no note clicks."""
    level: Array = np.exp(-t / decay)
    return level * np.interp(t, [0, attack, t[-1] - 0.02, t[-1]], [0, 1, 1, 0])


def pluck(note: float, seconds: float, attack: float, decay: float, harmonics: int) -> Array:
    """A sawtooth whose higher harmonics die sooner."""
    t, pitch = clock(seconds), 440 * 2 ** ((note - 69) / 12)
    sound = np.zeros(len(t))
    for k in range(1, harmonics + 1):
        sound += np.sin(2 * np.pi * pitch * k * t) / k * envelope(t, attack, decay / k ** 0.7)
    return sound


def kick() -> Array:
    t = clock(0.35)
    tone: Array = np.sin(2 * np.pi * (41 * t + 1.3 * (1 - np.exp(-t / 0.022))))
    return tone * envelope(t, 0.001, 0.13)


def hiss(rng: Generator, pitch: float, decay: float) -> Array:
    """A burst of noise about an octave wide."""
    t = clock(6 * decay)
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(t), 1 / RATE), 1) / pitch)
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=len(t))) * np.exp(-octaves ** 2), len(t))
    return envelope(t, 0.001, decay) * noise / float(noise.std())


def track(rng: Generator) -> Array:
    mix = np.zeros(round(STEPS * STEP * RATE))

    def play(step: int, sound: Array, gain: float) -> None:
        mix[(round(step * STEP * RATE) + np.arange(len(sound))) % len(mix)] += gain * sound

    for step in range(STEPS):
        bar = step // 16
        if step % 16 in (0, 4, 8):
            play(step, kick(), 0.9)
        if step % 8 == 4:
            play(step, hiss(rng, 1900, 0.05), 0.16)
        if step % 4 == 2:
            play(step, hiss(rng, 5500, 0.035), 0.11)
        if step % 16 in (2, 3, 6, 7, 10):
            play(step, pluck(ROOTS[bar], 0.12, 0.004, 0.25, 10), 0.22)
        if step % 16 in (12, 14):
            play(step, pluck(STABS[bar], 0.25, 0.004, 0.2, 6), 0.6)
        if step % 8 == 0:
            for note in CHORDS[bar]:
                for detune in (-0.07, 0.07):
                    play(step, pluck(note + detune, 1, 0.35, 2, 6), 0.04)
        if step % 2 == 0:
            play(step, pluck(BELLS[bar], 0.25, 0.01, 0.5, 1), 0.2)
        if step in MELODY:
            for echo in range(3):
                play(step + 3 * echo, pluck(MELODY[step], 0.5, 0.003, 0.16, 4), 0.2 * 0.3 ** echo)
    return 0.9 * mix / float(np.abs(mix).max())
