"""Script quality for each paid question, on DeScript. Run: python -m benchmarks.scripts"""
