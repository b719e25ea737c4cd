//! What any robot can sense and do; kinematics and motion.
