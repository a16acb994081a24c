"""Searches by a measure of correlation, with no support to guess.

Each finds a score that its answer is sure to reach, the floor, and then searches only what can
reach it. The answer equals brute force.
"""
