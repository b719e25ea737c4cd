"""Stands in for I2RT's library. `robots/get_robot.py` says how to steer it."""
