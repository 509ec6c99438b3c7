    def update_target(self):
        for t, e in zip(self.target_params, self.params):
            self.sess.run(t.assign(e))  # bloat

    def train(self, episodes):
        for ep in range(episodes):
            self.sess.run(self.opt, feed_dict=self.batch())
            self.update_target()
