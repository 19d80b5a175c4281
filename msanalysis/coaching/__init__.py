"""What a player should practise, from many reviews, and the drills to practise it."""
